package dev.mayfly.engine.memory;

import static dev.mayfly.engine.memory.PagePool.PAGE_BYTES;

import java.util.stream.IntStream;

/**
 * The sizes that slots come in: steps of 8 bytes up to 256, then the largest size that fits a page
 * 63 times, 62 times and so on down to 4, so that no page ends in a useless remainder.
 */
final class SizeClasses {
  static final int MAX_BYTES = PAGE_BYTES / 4;

  private static final int[] BYTES =
      IntStream.concat(
              IntStream.rangeClosed(2, 32).map(words -> words * 8),
              IntStream.rangeClosed(4, 63).map(slots -> (PAGE_BYTES / slots) & ~7))
          .sorted()
          .distinct()
          .toArray();

  static final int COUNT = BYTES.length;

  /** The few sizes that a small heap makes do with, since each size in use costs a page. */
  private static final int[] COARSE_BYTES = {
    32, 64, 128, 192, 256, 384, 512, 776, 1024, 1488, 2048, 2728, 4096
  };

  private static final byte[] BY_WORDS = new byte[MAX_BYTES / 8 + 1];

  static {
    int sizeClass = 0;
    for (int words = 0; words < BY_WORDS.length; words++) {
      sizeClass += words * 8 > BYTES[sizeClass] ? 1 : 0;
      BY_WORDS[words] = (byte) sizeClass;
    }
  }

  private SizeClasses() {}

  static int of(int bytes) {
    return BY_WORDS[(bytes + 7) >> 3];
  }

  static int coarse(int bytes) {
    int step = 0;
    while (COARSE_BYTES[step] < bytes) {
      step++;
    }
    return of(COARSE_BYTES[step]);
  }

  static int bytes(int sizeClass) {
    return BYTES[sizeClass];
  }

  static int slotsPerPage(int sizeClass) {
    return PAGE_BYTES / BYTES[sizeClass];
  }
}
