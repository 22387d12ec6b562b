package dev.mayfly.server.cli;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.doctor.DoctorCommand;
import dev.mayfly.server.info.InfoCommand;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The command line of {@code mayfly}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    ServerLog.install();
    try {
      System.exit(run(arguments));
    } catch (ConfigException | IOException failure) {
      System.err.println("mayfly: " + failure.getMessage());
      System.exit(1);
    }
  }

  private static int run(String[] arguments) throws IOException {
    return switch (arguments.length == 0 ? "" : arguments[0]) {
      case "--help", "-h" -> print(Usage.text());
      case "--version", "-v" -> print("Mayfly " + InfoCommand.MAYFLY_VERSION);
      case "doctor" -> DoctorCommand.run(Arrays.copyOfRange(arguments, 1, arguments.length));
      default -> serve(List.of(arguments));
    };
  }

  private static int serve(List<String> arguments) throws IOException {
    if (arguments.contains("--help")) {
      return print(Usage.text());
    }
    Config config = Config.fromArguments(arguments);
    if (config.get(Settings.DAEMONIZE) && !Daemon.isThisProcess()) {
      return Daemon.spawn(arguments);
    }
    ServerLog.follow(config);
    Standalone.run(config);
    return 0;
  }

  private static int print(String text) {
    System.out.println(text);
    return 0;
  }
}
