package dev.mayfly.engine.hll;

import static dev.mayfly.engine.hll.Murmur.LONGS;

import java.util.Arrays;

/**
 * A sketch's 16,384 registers, a byte each, for merging and counting. The dense form packs them in
 * six bits each, lowest bit first, and is converted eight registers at a time.
 */
public final class Registers {
  static final int INDEX_BITS = 14;
  public static final int COUNT = 1 << INDEX_BITS;
  static final int BITS = 6;
  static final int DENSE_BYTES = COUNT * BITS / Byte.SIZE;

  /** The bits of a hash that are left to count zeros in. */
  private static final int RANK_BITS = Long.SIZE - INDEX_BITS;

  private static final int VALUES = 1 << BITS;
  private static final long SIX_BITS_EACH = 0x3F3F3F3F3F3F3F3FL;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final byte[] values = new byte[COUNT];

  /** One tally for each byte of a word, so that equal neighbours do not wait for each other. */
  private final int[] tallies = new int[Long.BYTES * VALUES];

  static int indexOf(long hash) {
    return (int) hash & (COUNT - 1);
  }

  static int rankOf(long hash) {
    return Long.numberOfTrailingZeros((hash >>> INDEX_BITS) | (1L << RANK_BITS)) + 1;
  }

  /**
   * The improved estimator of Otmar Ertl, "New cardinality estimation algorithms for HyperLogLog
   * sketches", from how many registers hold each value.
   */
  static long estimate(int[] histogram) {
    double sum = COUNT * tau((double) (COUNT - histogram[RANK_BITS + 1]) / COUNT);
    for (int rank = RANK_BITS; rank >= 1; rank--) {
      sum = (sum + histogram[rank]) / 2;
    }
    sum += COUNT * sigma((double) histogram[0] / COUNT);
    return Math.round(0.5 / Math.log(2) * COUNT * COUNT / sum);
  }

  public int get(int index) {
    return values[index];
  }

  public Registers clear() {
    Arrays.fill(values, (byte) 0);
    return this;
  }

  public long estimate() {
    Arrays.fill(tallies, 0);
    for (int at = 0; at < COUNT; at += Long.BYTES) {
      long word = (long) LONGS.get(values, at);
      if (word == 0) {
        tallies[0] += Long.BYTES;
        continue;
      }
      for (int lane = 0; lane < Long.BYTES; lane++) {
        tallies[lane * VALUES + ((int) (word >>> (lane * Byte.SIZE)) & (VALUES - 1))]++;
      }
    }
    for (int i = VALUES; i < tallies.length; i++) {
      tallies[i % VALUES] += tallies[i];
    }
    return estimate(tallies);
  }

  /** The first register from {@code index} on that does not hold {@code value}, or the count. */
  int endOfRun(int index, int value) {
    int end = index;
    while (value == 0 && end + Long.BYTES <= COUNT && (long) LONGS.get(values, end) == 0) {
      end += Long.BYTES;
    }
    while (end < COUNT && values[end] == value) {
      end++;
    }
    return end;
  }

  void raise(int index, int rank) {
    values[index] = (byte) Math.max(values[index], rank);
  }

  /** The array must have two bytes to spare after the registers. */
  void mergeDense(byte[] dense, int offset) {
    for (int group = 0; group < COUNT / Long.BYTES; group++) {
      long theirs = Long.expand((long) LONGS.get(dense, offset + group * BITS), SIX_BITS_EACH);
      long mine = (long) LONGS.get(values, group * Long.BYTES);
      long notLess = ((mine | HIGH_BITS) - theirs) & HIGH_BITS;
      long kept = notLess - (notLess >>> (Byte.SIZE - 1));
      LONGS.set(values, group * Long.BYTES, (mine & kept) | (theirs & ~kept));
    }
  }

  /** The array must have two bytes to spare after the registers. */
  void writeDense(byte[] dense, int offset) {
    for (int group = 0; group < COUNT / Long.BYTES; group++) {
      long word = (long) LONGS.get(values, group * Long.BYTES);
      LONGS.set(dense, offset + group * BITS, Long.compress(word, SIX_BITS_EACH));
    }
  }

  private static double sigma(double share) {
    if (share == 1) {
      return Double.POSITIVE_INFINITY;
    }
    double sum = share;
    double power = share;
    for (double weight = 1, before = -1; sum != before; weight *= 2) {
      before = sum;
      power *= power;
      sum += power * weight;
    }
    return sum;
  }

  private static double tau(double share) {
    if (share == 0 || share == 1) {
      return 0;
    }
    double sum = 1 - share;
    double root = share;
    for (double weight = 0.5, before = -1; sum != before; weight /= 2) {
      before = sum;
      root = Math.sqrt(root);
      sum -= (1 - root) * (1 - root) * weight;
    }
    return sum / 3;
  }
}
