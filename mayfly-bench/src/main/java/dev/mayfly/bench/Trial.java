package dev.mayfly.bench;

import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;

/** A contender running on one core of its own, and what the operating system says of it. */
public final class Trial implements AutoCloseable {
  private static final int REPLY_LIMIT_MILLIS = 60_000;

  private record Task(String name, long nanos) {}

  private final Map<Path, Task> threads = new HashMap<>();
  private final ServerProcess server;
  private final Jedis client;

  public Trial(Contender contender, String... flags) {
    server = ServerProcess.start(Cores.forServer(List.of(contender.program().toString())), flags);
    client = connect();
  }

  public int port() {
    return server.port();
  }

  /** A connection that closes with the trial. */
  public Jedis client() {
    return client;
  }

  /** Another connection, which the caller closes. */
  public Jedis connect() {
    return new Jedis(
        "127.0.0.1",
        server.port(),
        DefaultJedisClientConfig.builder()
            .timeoutMillis(REPLY_LIMIT_MILLIS)
            .serverDefaultProtocol()
            .build());
  }

  /** The processor time that all of the server's threads have used, in the kernel too. */
  public Duration cpuTime() throws IOException {
    return threadTime("");
  }

  /** The part of {@link #cpuTime} that went to a JVM's compilers. */
  public Duration jitTime() throws IOException {
    return threadTime(" Compiler");
  }

  ProcessHandle process() {
    return server.process().toHandle();
  }

  public long residentBytes() throws IOException {
    return statusBytes(server.process().toHandle(), "VmRSS:");
  }

  public long peakResidentBytes() throws IOException {
    return statusBytes(server.process().toHandle(), "VmHWM:");
  }

  @Override
  public void close() {
    try (server) {
      client.close();
    }
  }

  /** The scheduler counts nanoseconds, where the process's total moves in steps of 10 ms. */
  Duration threadTime(String nameContains) throws IOException {
    Path tasks = Path.of("/proc", Long.toString(server.process().pid()), "task");
    try (DirectoryStream<Path> all = Files.newDirectoryStream(tasks)) {
      for (Path task : all) {
        try {
          String nanos = Files.readString(task.resolve("schedstat")).split(" ", 2)[0];
          threads.put(
              task, new Task(Files.readString(task.resolve("comm")), Long.parseLong(nanos)));
        } catch (IOException ended) {
          // What was last read of it stays in the sum.
        }
      }
    }
    return Duration.ofNanos(
        threads.values().stream()
            .filter(task -> task.name.contains(nameContains))
            .mapToLong(Task::nanos)
            .sum());
  }

  static long statusBytes(ProcessHandle process, String label) throws IOException {
    Path status = Path.of("/proc", Long.toString(process.pid()), "status");
    String line =
        Files.readAllLines(status).stream()
            .filter(next -> next.startsWith(label))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) * 1024;
  }
}
