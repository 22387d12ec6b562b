package dev.mayfly.bench;

import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import redis.clients.jedis.Jedis;

/** A contender running on one core of its own, and what the operating system says of it. */
public final class Trial implements AutoCloseable {
  private static final int REPLY_LIMIT_MILLIS = 60_000;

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
    return new Jedis("127.0.0.1", server.port(), REPLY_LIMIT_MILLIS);
  }

  /** The processor time that all of the server's threads have used, in the kernel too. */
  public Duration cpuTime() {
    return server.process().info().totalCpuDuration().orElseThrow();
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
