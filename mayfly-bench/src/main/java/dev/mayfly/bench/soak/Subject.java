package dev.mayfly.bench.soak;

import dev.mayfly.server.cli.ServerLog;
import dev.mayfly.server.client.Info;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A server under soak, in a process of its own, with assertions on and freed memory poisoned. */
final class Subject implements AutoCloseable {
  /** The answers to orders, and the warnings that the workloads set out to cause. */
  private static final Pattern EXPECTED_LINE =
      Pattern.compile(
          "^"
              + SubjectMain.ANSWER
              + "|past client-output-buffer-limit$|The link to primary .* is down");

  private final String name;
  private final ServerProcess server;
  private int orders;

  Subject(String name, List<String> javaOptions, String... flags) {
    this.name = name;
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(javaOptions);
    command.addAll(
        List.of(
            "-ea:dev.mayfly...",
            "--enable-native-access=ALL-UNNAMED",
            "-Dslf4j.provider=" + ServerLog.class.getName(),
            "-Dslf4j.internal.verbosity=WARN",
            "-cp",
            System.getProperty("java.class.path"),
            SubjectMain.class.getName()));
    // A suspended machine must not look like a lost link or a script that hangs.
    command.addAll(List.of("--repl-timeout", "600", "--busy-reply-threshold", "600000"));
    server = ServerProcess.start(command, flags);
  }

  /** The lines of a log that tell of a fault. */
  static List<String> complaints(String log) {
    return log.lines().filter(line -> !EXPECTED_LINE.matcher(line).find()).toList();
  }

  int port() {
    return server.port();
  }

  Path folder() {
    return server.folder();
  }

  Duration processorTime() {
    return server.process().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  void run(String commands) {
    try (RespClient client = Patience.connect(port())) {
      Commands.run(client, commands);
    }
  }

  Info info() {
    try (RespClient client = Patience.connect(port())) {
      return Info.parse(client.text("INFO"));
    }
  }

  void awaitLink() {
    Patience.await("the replica's link", () -> info().text("master_link_status").equals("up"));
  }

  /** Checks the store's invariants and the log, and measures what the process holds. */
  Vitals examine() {
    order("audit");
    String[] weights = order("weigh").split(" ", -1);
    checkLog();
    return new Vitals(
        info().number("used_memory_rss"), Long.parseLong(weights[0]), Long.parseLong(weights[1]));
  }

  /** Stops the clock, moves it forward to {@code millis} if that is later, and reads it. */
  long stopClock(long millis) {
    return Long.parseLong(order(Long.toString(millis)));
  }

  /** Frees every key, unseen by the log and replicas, and fails if any memory is then taken. */
  void emptyAndCheckForLeaks() {
    order("empty");
    checkLog();
  }

  void checkLog() {
    String log = server.log();
    List<String> complaints = complaints(log.substring(0, log.lastIndexOf('\n') + 1));
    Fault.require(
        complaints.isEmpty(), "the %s logged:%n%.6000s", name, String.join("\n", complaints));
  }

  /** Ends the process as a crash would, and keeps its files. */
  void kill() {
    server.process().destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    server.close();
  }

  private String order(String order) {
    try {
      Writer input = server.process().outputWriter();
      input.append(order).append('\n').flush();
    } catch (IOException e) {
      checkLog();
      throw new UncheckedIOException("The " + name + " has ended", e);
    }
    orders++;
    Patience.await(
        "the " + name + " to answer",
        () -> answers().size() == orders || !server.process().isAlive());
    Fault.require(server.process().isAlive(), "the %s has ended:%n%s", name, server.log());
    return answers().getLast().substring(SubjectMain.ANSWER.length());
  }

  private List<String> answers() {
    return server.log().lines().filter(line -> line.startsWith(SubjectMain.ANSWER)).toList();
  }
}
