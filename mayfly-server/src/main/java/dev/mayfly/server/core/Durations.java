package dev.mayfly.server.core;

/**
 * How many calls took how long, in buckets at most a sixteenth as wide as their value. It is a bare
 * array so that, like the rest of a {@link Tally}, it can be read and subtracted while its one
 * writer goes on.
 */
public final class Durations {
  private static final int STEP_BITS = 4;
  private static final long MAX_NANOS = (1L << 37) - 1;

  private final long[] counts = new long[bucketOf(MAX_NANOS) + 1];

  public long count() {
    return countUpTo(MAX_NANOS);
  }

  /** The calls in the buckets up to the one that holds this duration. */
  public long countUpTo(long nanos) {
    long count = 0;
    for (int bucket = bucketOf(nanos); bucket >= 0; bucket--) {
      count += counts[bucket];
    }
    return count;
  }

  /** A duration that this percentage of the calls did not exceed. */
  public long percentileNanos(double percent) {
    long left = Math.max(1, (long) Math.ceil((double) count() * percent / 100));
    int bucket = 0;
    for (; bucket < counts.length - 1 && left > counts[bucket]; bucket++) {
      left -= counts[bucket];
    }
    return startOf(bucket + 1) - 1;
  }

  void record(long nanos, int calls) {
    counts[bucketOf(nanos)] += calls;
  }

  void add(Durations other, int sign) {
    for (int bucket = 0; bucket < counts.length; bucket++) {
      counts[bucket] += sign * other.counts[bucket];
    }
  }

  private static int bucketOf(long nanos) {
    long value = Math.clamp(nanos, 0, MAX_NANOS);
    int shift = Math.max(0, Long.SIZE - 1 - STEP_BITS - Long.numberOfLeadingZeros(value));
    return (shift << STEP_BITS) + (int) (value >>> shift);
  }

  private static long startOf(int bucket) {
    int shift = Math.max(0, (bucket >>> STEP_BITS) - 1);
    return (long) (bucket - (shift << STEP_BITS)) << shift;
  }
}
