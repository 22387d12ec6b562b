package dev.mayfly.server.cli;

import dev.mayfly.server.Server;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.snapshot.SnapshotSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;

/**
 * Starts a server on a free loopback port, uses it and stops it. The launcher runs this after a
 * build, so that the JVM can archive the classes and profiles that a server needs.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    ServerLog.install();
    Config config =
        Config.fromArguments(
            List.of("--port", "0", "--bind", "127.0.0.1", "--save", "", "--dir", arguments[0]));
    rehearse(config, true);
    rehearse(config, false); // this time there is a snapshot to load
    Files.deleteIfExists(Path.of(arguments[0], config.get(SnapshotSettings.DBFILENAME)));
  }

  private static void rehearse(Config config, boolean underLoad) throws IOException {
    try (Server server = Server.start(config, InstantSource.system());
        RespClient client = RespClient.connect(server.port())) {
      if (underLoad) {
        try (Drills drills = new Drills(server.port())) {
          drills.run();
        }
      }
      client.call("HELLO", "3");
      client.call("SET", "key", "value".repeat(10), "EX", "60");
      client.call("GET", "key");
      client.call("EVAL", "return redis.call('PTTL', KEYS[1])", "1", "key");
      client.call("BGSAVE");
      while (client.text("INFO", "persistence").contains("rdb_bgsave_in_progress:1")) {
        Thread.onSpinWait();
      }
    }
  }
}
