package dev.mayfly.server.cli;

import dev.mayfly.server.Server;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;

/**
 * Starts a server on a free loopback port, uses it and stops it. The launcher runs this after a
 * build, so that the JVM can archive the classes that a start needs.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    ServerLog.install();
    Config config =
        Config.fromArguments(
            List.of("--port", "0", "--bind", "127.0.0.1", "--save", "", "--dir", arguments[0]));
    try (Server server = Server.start(config, InstantSource.system());
        RespClient client = RespClient.connect(server.port())) {
      client.call("HELLO", "3");
      client.call("SET", "key", "value", "EX", "60");
      client.call("GET", "key");
    }
  }
}
