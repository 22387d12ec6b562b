package dev.mayfly.cache;

import java.time.Duration;

/** Checks the durations that applications pass, and rounds them up to whole milliseconds. */
final class Durations {
  /** Sums of a few such times stay exact in Lua's numbers. */
  private static final Duration LONGEST = Duration.ofDays(36_525);

  private Durations() {}

  static long positiveMillis(String what, Duration duration) {
    if (duration.isZero() || duration.isNegative()) {
      throw new IllegalArgumentException(what + " must be positive, not " + duration);
    }
    return millis(what, duration);
  }

  static long millis(String what, Duration duration) {
    if (duration.isNegative() || duration.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(what + " must be from 0 to 100 years, not " + duration);
    }
    return duration.plusNanos(999_999).toMillis();
  }
}
