package dev.mayfly.server;

import dev.mayfly.server.cli.Main;
import dev.mayfly.testkit.ServerProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts Mayfly in a JVM of its own, for tests that send signals. */
public final class ChildServer {
  private ChildServer() {}

  /** {@code launcher} is a command that runs the words after it, or is empty. */
  public static ServerProcess start(List<String> launcher, String... flags) {
    List<String> command = new ArrayList<>(launcher);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    return ServerProcess.start(command, flags);
  }
}
