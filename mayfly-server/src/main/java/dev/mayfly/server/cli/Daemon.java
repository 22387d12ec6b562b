package dev.mayfly.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.config.ConfigException;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code daemonize yes}. A JVM cannot fork, so it starts a second one and passes on what that
 * prints until it is listening. A failed start thus still gives its message and exit status.
 */
final class Daemon {
  private static final String PROPERTY = "mayfly.daemon";
  private static final String READY = "mayfly: running in the background";

  private Daemon() {}

  static boolean isThisProcess() {
    return Boolean.getBoolean(PROPERTY);
  }

  /** Lets the process that started this one end. */
  static void announceReady() {
    if (isThisProcess()) {
      System.out.println(READY);
    }
  }

  /** Returns the exit status for this process. */
  static int spawn(List<String> arguments) throws IOException {
    if (arguments.contains("-")) {
      throw new ConfigException(
          "daemonize needs its settings in a file or in flags, not on standard input");
    }
    List<String> command = new ArrayList<>(List.of("nohup"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-D" + PROPERTY + "=true"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(arguments);
    Process daemon = new ProcessBuilder(command).redirectErrorStream(true).start();
    BufferedReader output = daemon.inputReader(UTF_8);
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.equals(READY)) {
        return 0;
      }
      System.err.println(line);
    }
    return daemon.onExit().join().exitValue();
  }
}
