package dev.mayfly.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A server in a process of its own, on loopback. Closing kills it and deletes its folder. */
public final class ServerProcess implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final Duration NAP = Duration.ofMillis(5);

  private final Process process;
  private final Path folder;
  private final int port;

  private ServerProcess(Process process, Path folder, int port) {
    this.process = process;
    this.folder = folder;
    this.port = port;
  }

  public static ServerProcess start(Path program, String... flags) {
    return start(List.of(program.toString()), flags);
  }

  /** Runs {@code command} with Valkey's flags and waits until it accepts connections. */
  public static ServerProcess start(List<String> command, String... flags) {
    try {
      Path folder = Files.createTempDirectory("mayfly-");
      int port = freePort();
      List<String> words = new ArrayList<>(command);
      words.addAll(List.of("--port", Integer.toString(port), "--bind", "127.0.0.1"));
      words.addAll(List.of("--dir", folder.toString(), "--save", ""));
      words.addAll(List.of(flags));
      Process process =
          new ProcessBuilder(words)
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("server.log").toFile())
              .start();
      ServerProcess server = new ServerProcess(process, folder, port);
      server.awaitListening();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static int freePort() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  public Path folder() {
    return folder;
  }

  public Process process() {
    return process;
  }

  /** All that the server has printed so far. */
  public String log() {
    try {
      return Files.readString(folder.resolve("server.log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitListening() {
    // Counting naps, unlike reading a clock, outlasts a suspended machine.
    for (long naps = START_LIMIT.dividedBy(NAP); naps > 0 && process.isAlive(); naps--) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (IOException notYet) {
        LockSupport.parkNanos(NAP.toNanos());
      }
    }
    String log = log();
    close();
    throw new IllegalStateException("The server did not start:\n" + log);
  }
}
