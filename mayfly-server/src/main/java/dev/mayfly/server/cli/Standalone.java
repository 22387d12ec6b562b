package dev.mayfly.server.cli;

import dev.mayfly.server.Server;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.info.InfoCommand;
import java.io.IOException;
import java.time.InstantSource;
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
      log.info(
          "Mayfly {} on port {} of {}, threads {}: Ready to accept connections",
          InfoCommand.MAYFLY_VERSION,
          server.port(),
          config.format(Settings.BIND),
          config.get(Settings.THREADS));
      Daemon.announceReady();
      server.awaitShutdown();
    }
  }

  /** Stops as SHUTDOWN does, and with its exit status: the JVM's own would read as a failure. */
  private static void onSignal(
      CompletableFuture<Server> started, CompletableFuture<Integer> exitStatus) {
    if (!exitStatus.isDone()) {
      log.warn("Received a signal to stop");
      CompletableFuture.anyOf(started, exitStatus).join();
      if (started.isDone()) {
        started.join().core().shutdown().complete(true);
      }
      Runtime.getRuntime().halt(exitStatus.join());
    }
  }
}
