package dev.mayfly.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.text.Words;
import dev.mayfly.testkit.Peer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A command that valkey-benchmark sends again and again, {@code pipeline} deep.
 *
 * <p>The command is written as on valkey-cli's prompt. In it, {@code {n}} is a number of 12 digits
 * below {@code keys}, {@code {v32}} is a value of 32 bytes, and {@code ;} begins another command.
 *
 * @param options more of valkey-benchmark's options
 */
public record Load(String command, int keys, int pipeline, int connections, List<String> options) {
  static final String NUMBER = "__rand_int__";

  private static final Pattern VALUE = Pattern.compile("\\{v(\\d+)}");
  private static final int FILL_PIPELINE = 100;

  /** A longer word may not fit on a command line, so it must be the last, and goes by a pipe. */
  private static final int LONGEST_ARGUMENT = 32 * 1024;

  public Load(String command, int keys, int pipeline, int connections) {
    this(command, keys, pipeline, connections, List.of());
  }

  public Load with(String... moreOptions) {
    List<String> all = new ArrayList<>(options);
    Collections.addAll(all, moreOptions);
    return new Load(command, keys, pipeline, connections, all);
  }

  /** Sends the command once for each number below {@code keys}, under 100 or a multiple of it. */
  public static void fill(Trial trial, String command, int keys) throws IOException {
    new Load(command, keys, Math.min(keys, FILL_PIPELINE), 1)
        .with("--sequential")
        .send(trial, keys);
  }

  /** Sends commands with random numbers for a time, and returns how many a second were answered. */
  public double runFor(Trial trial, int seconds) throws IOException {
    return run(trial, "--duration", seconds);
  }

  /** Sends so many commands with random numbers, and returns how many a second were answered. */
  public double send(Trial trial, long requests) throws IOException {
    return run(trial, "-n", requests / processes());
  }

  /** How many commands are under way when every connection has sent its pipeline. */
  long inFlight() {
    return (long) connections * pipeline * commands().size();
  }

  /** The words of each command, with {@link #NUMBER} for {@code {n}}. */
  List<List<String>> commands() {
    List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
    for (String word : words()) {
      if (word.equals(";")) {
        commands.add(new ArrayList<>());
      } else {
        commands.getLast().add(word);
      }
    }
    return commands;
  }

  private List<String> words() {
    byte[] line =
        VALUE
            .matcher(command.replace("{n}", NUMBER))
            .replaceAll(value -> "v".repeat(Integer.parseInt(value.group(1))))
            .getBytes(UTF_8);
    List<byte[]> words = Objects.requireNonNull(Words.split(line, 0, line.length), "open quote");
    return words.stream().map(word -> new String(word, UTF_8)).toList();
  }

  /** With threads of its own, valkey-benchmark would round its time up to a quarter second. */
  private int processes() {
    int processes = Cores.loadThreads();
    while (connections % processes != 0) {
      processes--;
    }
    return processes;
  }

  private double run(Trial trial, String limit, long amount) throws IOException {
    List<String> words = new ArrayList<>(words());
    String piped = words.getLast().length() > LONGEST_ARGUMENT ? words.removeLast() : "";
    List<String> arguments = new ArrayList<>();
    arguments.add(Peer.VALKEY.program("benchmark").toString());
    arguments.addAll(List.of("-h", "127.0.0.1", "-p", Integer.toString(trial.port()), "--csv"));
    arguments.addAll(List.of("-r", Integer.toString(keys), "-P", Integer.toString(pipeline)));
    arguments.addAll(List.of("-c", Integer.toString(connections / processes())));
    arguments.addAll(List.of(limit, Long.toString(amount)));
    arguments.addAll(options);
    arguments.addAll(piped.isEmpty() ? List.of("--") : List.of("-x", "--"));
    arguments.addAll(words);
    List<Process> running = new ArrayList<>();
    while (running.size() < processes()) {
      running.add(new ProcessBuilder(Cores.forLoad(arguments)).redirectErrorStream(true).start());
      try (OutputStream input = running.getLast().getOutputStream()) {
        input.write(piped.getBytes(UTF_8));
      }
    }
    double slowest = Double.POSITIVE_INFINITY;
    for (Process process : running) {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException("valkey-benchmark failed on " + command + ": " + output);
      }
      slowest = Math.min(slowest, rate(output));
    }
    return slowest * running.size();
  }

  /** The CSV ends in the rate and six latencies. The title before them may hold any text. */
  private static double rate(String csv) {
    String[] fields = csv.strip().split("\",\"", -1);
    String rate = fields[fields.length - 7];
    // A run of under a millisecond has no finite rate.
    return rate.equals("inf") ? Double.POSITIVE_INFINITY : Double.parseDouble(rate);
  }
}
