package dev.mayfly.engine.hll;

import static dev.mayfly.engine.hll.Murmur.LONGS;

import dev.mayfly.engine.bytes.Bytes;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A sketch's 16,384 registers in their dense form, for merging and counting: six bits each, lowest
 * bit first. Eight of them, in six bytes, are a group.
 */
public final class Registers {
  static final int INDEX_BITS = 14;
  public static final int COUNT = 1 << INDEX_BITS;
  static final int BITS = 6;
  static final int DENSE_BYTES = COUNT * BITS / Byte.SIZE;

  /** The bits of a hash that are left to count zeros in. */
  private static final int RANK_BITS = Long.SIZE - INDEX_BITS;

  private static final int HIGHEST_RANK = RANK_BITS + 1;
  private static final int MASK = (1 << BITS) - 1;
  private static final int PAIR_MASK = (1 << (2 * BITS)) - 1;
  private static final int GROUPS_BETWEEN_SKIPS = 8;

  /** The lowest bit of each register of a group. */
  private static final long EACH_REGISTER = 0x041041041041L;

  private static final byte[] ZEROS = new byte[DENSE_BYTES];

  /** The {@link #weight} of two registers together. */
  private static final double[] PAIR_WEIGHTS =
      IntStream.rangeClosed(0, PAIR_MASK)
          .mapToDouble(pair -> weight(pair & MASK) + weight(pair >> BITS))
          .toArray();

  /** A register that straddles two words lies within one of the words that start halfway. */
  private static final long[] HIGH_BITS = highBitsOfWholeRegisters(0);

  private static final long[] HIGH_BITS_HALFWAY = highBitsOfWholeRegisters(Integer.BYTES);

  /** There is a word of zeros after the registers, so that any of them can be read in a word. */
  private final byte[] dense = new byte[DENSE_BYTES + Long.BYTES];

  private final byte[] other = new byte[dense.length];

  static int indexOf(long hash) {
    return (int) hash & (COUNT - 1);
  }

  static int rankOf(long hash) {
    return Long.numberOfTrailingZeros((hash >>> INDEX_BITS) | (1L << RANK_BITS)) + 1;
  }

  /** What a register adds to the estimator's sum, unless it is at either end of its range. */
  static double weight(int value) {
    return value == 0 || value >= HIGHEST_RANK ? 0 : Math.scalb(1.0, -value);
  }

  /**
   * The improved estimator of Otmar Ertl, "New cardinality estimation algorithms for HyperLogLog
   * sketches", from how many registers are empty or full and from the weights of the others.
   */
  static long estimate(int empty, int full, double weights) {
    double sum =
        Math.scalb(COUNT * tau((double) (COUNT - full) / COUNT), -RANK_BITS)
            + weights
            + COUNT * sigma((double) empty / COUNT);
    return Math.round(0.5 / Math.log(2) * COUNT * COUNT / sum);
  }

  public int get(int index) {
    int bit = index * BITS;
    return (int) ((long) LONGS.get(dense, bit >>> 3) >>> (bit & 7)) & MASK;
  }

  public Registers clear() {
    Arrays.fill(dense, (byte) 0);
    return this;
  }

  public long estimate() {
    int used = 0;
    int full = 0;
    double weights = 0;
    for (int at = 0; at < DENSE_BYTES; ) {
      if ((long) LONGS.get(dense, at) == 0) {
        at = firstUsedByte(at) / BITS * BITS;
      }
      for (int end = Math.min(at + GROUPS_BETWEEN_SKIPS * BITS, DENSE_BYTES);
          at < end;
          at += BITS) {
        long group = (long) LONGS.get(dense, at);
        used += countNonZero(group);
        if ((group & (EACH_REGISTER << (BITS - 1))) != 0) {
          full += Byte.SIZE - countNonZero(group ^ (EACH_REGISTER * HIGHEST_RANK));
        }
        weights +=
            (pairWeight(group, 0) + pairWeight(group, 1))
                + (pairWeight(group, 2) + pairWeight(group, 3));
      }
    }
    return estimate(COUNT - used, full, weights);
  }

  /** The first register from {@code index} on that does not hold {@code value}, or the count. */
  int endOfRun(int index, int value) {
    int end = index;
    if (value == 0 && (long) LONGS.get(dense, index * BITS / Byte.SIZE) == 0) {
      end = Math.max(index, firstUsedByte(index * BITS / Byte.SIZE) * Byte.SIZE / BITS);
    }
    while (end < COUNT && get(end) == value) {
      end++;
    }
    return end;
  }

  void raise(int index, int rank) {
    int bit = index * BITS;
    long rise = Math.max(0, rank - get(index));
    LONGS.set(dense, bit >>> 3, (long) LONGS.get(dense, bit >>> 3) + (rise << (bit & 7)));
  }

  void mergeDense(Bytes sketch, int offset) {
    sketch.read(offset, other, 0, DENSE_BYTES);
    raiseWords(dense, other, 0, HIGH_BITS);
    raiseWords(dense, other, Integer.BYTES, HIGH_BITS_HALFWAY);
  }

  void writeDense(byte[] target, int offset) {
    System.arraycopy(dense, 0, target, offset, DENSE_BYTES);
  }

  private int firstUsedByte(int from) {
    int zeros = Arrays.mismatch(dense, from, DENSE_BYTES, ZEROS, from, DENSE_BYTES);
    return zeros < 0 ? DENSE_BYTES : from + zeros;
  }

  /** Compares all the registers of a word at once, in a loop that the JIT turns into vectors. */
  private static void raiseWords(byte[] mine, byte[] theirs, int start, long[] highBits) {
    for (int word = 0; word < highBits.length; word++) {
      long high = highBits[word];
      long own = (long) LONGS.get(mine, start + word * Long.BYTES);
      long given = (long) LONGS.get(theirs, start + word * Long.BYTES);
      long lowBitsNotLess = (given | high) - (own & (high - (high >>> (BITS - 1))));
      long notLess = ((given & ~own) | (~(given ^ own) & lowBitsNotLess)) & high;
      long taken = (notLess << 1) - (notLess >>> (BITS - 1));
      LONGS.set(mine, start + word * Long.BYTES, own ^ ((own ^ given) & taken));
    }
  }

  private static long[] highBitsOfWholeRegisters(int start) {
    long[] words = new long[DENSE_BYTES / Long.BYTES];
    for (int index = 0; index < COUNT; index++) {
      int bit = index * BITS - start * Byte.SIZE;
      if (bit >= 0 && bit % Long.SIZE + BITS <= Long.SIZE) {
        words[bit / Long.SIZE] |= 1L << (bit % Long.SIZE + BITS - 1);
      }
    }
    return words;
  }

  private static int countNonZero(long group) {
    long low = EACH_REGISTER * (MASK >> 1);
    return Long.bitCount((((group & low) + low) | group) & (EACH_REGISTER << (BITS - 1)));
  }

  private static double pairWeight(long group, int pair) {
    return PAIR_WEIGHTS[(int) (group >>> (pair * 2 * BITS)) & PAIR_MASK];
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
