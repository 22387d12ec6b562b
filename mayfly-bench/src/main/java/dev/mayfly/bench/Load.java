package dev.mayfly.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.text.Words;
import dev.mayfly.testkit.Peer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A command that valkey-benchmark sends again and again, {@code pipeline} deep.
 *
 * <p>The command is written as on valkey-cli's prompt. In it, {@code {n}} is a number of 12 digits
 * below {@code keys}, and {@code {v32}} is a value of 32 bytes.
 */
public record Load(String command, int keys, int pipeline, int connections) {
  private static final Pattern VALUE = Pattern.compile("\\{v(\\d+)}");
  private static final int FILL_PIPELINE = 100;

  /** Sends the command once for each number below {@code keys}, under 100 or a multiple of it. */
  public static void fill(Trial trial, String command, int keys) throws IOException {
    new Load(command, keys, Math.min(keys, FILL_PIPELINE), 1)
        .run(trial, "--sequential", "-n", Integer.toString(keys));
  }

  /** Sends commands with random numbers for a time, and returns how many a second were answered. */
  public double runFor(Trial trial, int seconds) throws IOException {
    return run(trial, "--duration", Integer.toString(seconds), "--threads", threads());
  }

  /** Sends so many commands with random numbers, and returns how many a second were answered. */
  public double send(Trial trial, long requests) throws IOException {
    return run(trial, "-n", Long.toString(requests), "--threads", threads());
  }

  List<String> words() {
    byte[] line =
        VALUE
            .matcher(command.replace("{n}", "__rand_int__"))
            .replaceAll(value -> "v".repeat(Integer.parseInt(value.group(1))))
            .getBytes(UTF_8);
    List<byte[]> words = Objects.requireNonNull(Words.split(line, 0, line.length), "open quote");
    return words.stream().map(word -> new String(word, UTF_8)).toList();
  }

  private double run(Trial trial, String... options) throws IOException {
    List<String> arguments = new ArrayList<>();
    arguments.add(Peer.VALKEY.program("benchmark").toString());
    arguments.addAll(List.of("-h", "127.0.0.1", "-p", Integer.toString(trial.port()), "--csv"));
    arguments.addAll(List.of("-r", Integer.toString(keys), "-P", Integer.toString(pipeline)));
    arguments.addAll(List.of("-c", Integer.toString(connections)));
    arguments.addAll(List.of(options));
    arguments.add("--");
    arguments.addAll(words());
    Process process =
        new ProcessBuilder(Cores.forLoad(arguments)).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("valkey-benchmark failed on " + command + ": " + output);
    }
    return rate(output);
  }

  /** The CSV ends in the rate and six latencies. The title before them may hold any text. */
  static double rate(String csv) {
    String[] fields = csv.strip().split("\",\"", -1);
    String rate = fields[fields.length - 7];
    // A run of under a millisecond has no finite rate.
    return rate.equals("inf") ? Double.POSITIVE_INFINITY : Double.parseDouble(rate);
  }

  private static String threads() {
    return Integer.toString(Cores.loadThreads());
  }
}
