package dev.mayfly.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** How much the process grows for each entry stored, beyond the bytes of the entry itself. */
public final class Footprint {
  private static final int WARM_UP_ENTRIES = 10_000;
  private static final Duration SETTLING = Duration.ofSeconds(1);

  private Footprint() {}

  /** A row that runs a {@link Load}'s command once for each entry, of {@code payloadBytes}. */
  public static Suite.Row row(String name, int entries, String fill, int payloadBytes) {
    return new Suite.Row(
        name,
        contender -> {
          try (Trial trial = new Trial(contender)) {
            long empty = warmUp(trial, fill);
            Load.fill(trial, fill, entries);
            double each = (double) (settledBytes(trial) - empty) / entries;
            return List.of(Figure.cost(name + ", bytes over the payload", each - payloadBytes));
          }
        });
  }

  /** The resident size of the server once it has compiled the command's code and is empty again. */
  static long warmUp(Trial trial, String command) throws IOException, InterruptedException {
    new Load(command, WARM_UP_ENTRIES, 16, 10).runFor(trial, 2);
    trial.client().flushAll();
    return settledBytes(trial);
  }

  /** Gives tables that are growing, and memory on its way back to the system, time to finish. */
  private static long settledBytes(Trial trial) throws IOException, InterruptedException {
    Thread.sleep(SETTLING);
    return trial.residentBytes();
  }
}
