package dev.mayfly.server.cli;

import dev.mayfly.server.Server;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.info.InfoCommand;
import dev.mayfly.server.net.UnixSocket;
import dev.mayfly.server.shutdown.Shutdown;
import dev.mayfly.server.tls.TlsSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server that has the process to itself, from its start until SHUTDOWN or a signal. */
final class Standalone {
  private static final Logger log = LoggerFactory.getLogger(Standalone.class);

  private Standalone() {}

  static void run(Config config) throws IOException {
    CompletableFuture<Server> started = new CompletableFuture<>();
    CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> onSignal(started, exitStatus), "mayfly-signal"));
    try {
      serve(config, started);
      log.info("Mayfly has stopped");
      exitStatus.complete(0);
    } finally {
      exitStatus.complete(1);
    }
  }

  private static void serve(Config config, CompletableFuture<Server> started) throws IOException {
    Server server = Server.start(config, InstantSource.system());
    try (var _ = new PidFile(config);
        server) {
      started.complete(server);
      server.core().ticks.add(new HeapTrimmer());
      log.info(
          "Mayfly {} on {}, threads {}: Ready to accept connections",
          InfoCommand.MAYFLY_VERSION,
          sockets(server, config),
          config.get(Settings.THREADS));
      Daemon.announceReady();
      server.awaitShutdown();
    } catch (UncheckedIOException unsaved) {
      throw unsaved.getCause();
    }
  }

  private static String sockets(Server server, Config config) {
    StringJoiner sockets = new StringJoiner(" and ").setEmptyValue("no socket");
    if (server.port() != 0) {
      sockets.add("port " + server.port() + " of " + config.format(Settings.BIND));
    }
    if (config.get(TlsSettings.PORT) != 0) {
      sockets.add(
          "TLS port " + config.get(TlsSettings.PORT) + " of " + config.format(Settings.BIND));
    }
    if (!config.get(UnixSocket.UNIXSOCKET).isEmpty()) {
      sockets.add("Unix socket " + config.get(UnixSocket.UNIXSOCKET));
    }
    return sockets.toString();
  }

  /** Stops as SHUTDOWN does, and with its exit status: the JVM's own would read as a failure. */
  private static void onSignal(
      CompletableFuture<Server> started, CompletableFuture<Integer> exitStatus) {
    if (!exitStatus.isDone()) {
      log.warn("Received a signal to stop");
      CompletableFuture.anyOf(started, exitStatus).join();
      if (started.isDone()) {
        started.join().core().service(Shutdown.class).insist();
      }
      Runtime.getRuntime().halt(exitStatus.join());
    }
  }
}
