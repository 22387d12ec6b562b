package dev.mayfly.bench;

import java.util.List;
import java.util.stream.Stream;

/** Gives the server the first core and the load the others, so neither takes the other's time. */
final class Cores {
  private static final int COUNT = Runtime.getRuntime().availableProcessors();

  private Cores() {}

  static List<String> forServer(List<String> command) {
    return pinned("0", command);
  }

  static List<String> forLoad(List<String> command) {
    return pinned("1-" + (COUNT - 1), command);
  }

  /** Enough threads of load to keep one server core busy, as far as the machine has them. */
  static int loadThreads() {
    return Math.clamp(COUNT - 1, 1, 4);
  }

  private static List<String> pinned(String cores, List<String> command) {
    return COUNT < 2
        ? command
        : Stream.concat(Stream.of("taskset", "-c", cores), command.stream()).toList();
  }
}
