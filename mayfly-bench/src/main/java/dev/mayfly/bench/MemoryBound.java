package dev.mayfly.bench;

import java.io.IOException;
import java.util.List;

/**
 * How far the process outgrows maxmemory while values change size, which strands free space in an
 * allocator that cannot move them.
 */
final class MemoryBound {
  static final Suite SUITE =
      Suite.of("bound", new Suite.Row("changing-sizes", MemoryBound::measure));

  private static final long MEGABYTE = 1 << 20;
  private static final long MAXMEMORY = 256 * MEGABYTE;
  private static final List<Integer> VALUE_SIZES = List.of(100, 1000, 8000, 300);
  private static final int KEYS = 1_000_000_000;

  private MemoryBound() {}

  private static List<Figure> measure(Contender contender)
      throws IOException, InterruptedException {
    try (Trial trial =
        new Trial(
            contender,
            "--maxmemory",
            Long.toString(MAXMEMORY),
            "--maxmemory-policy",
            "allkeys-lru")) {
      long empty = Footprint.warmUp(trial, "SET key:{n} {v100}");
      for (int size : VALUE_SIZES) {
        new Load("SET key:{n} {v" + size + "}", KEYS, 16, 10).send(trial, MAXMEMORY / size);
      }
      return List.of(
          Figure.cost("warm and empty, resident MB", (double) empty / MEGABYTE),
          Figure.cost(
              "peak growth / maxmemory", (double) (trial.peakResidentBytes() - empty) / MAXMEMORY));
    }
  }
}
