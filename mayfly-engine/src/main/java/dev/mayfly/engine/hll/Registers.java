package dev.mayfly.engine.hll;

import static dev.mayfly.engine.hll.Murmur.LONGS;

import dev.mayfly.engine.bytes.Bytes;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A sketch's 16,384 registers, for merging and counting. The dense form packs them into six bits
 * each, lowest bit first. Here each group of eight has a word to itself, so that none straddles two
 * and the JIT can merge them with vectors.
 *
 * <p>The sums that an estimate needs follow each raise, so counting sparse sketches takes only as
 * long as reading them.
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
  private static final int GROUP_SIZE = 8;
  private static final int GROUP_BYTES = GROUP_SIZE * BITS / Byte.SIZE;
  private static final int GROUPS = COUNT / GROUP_SIZE;

  /** The lowest bit of each register of a group. */
  private static final long EACH_REGISTER = 0x041041041041L;

  private static final long HIGH_BITS = EACH_REGISTER << (BITS - 1);
  private static final long LOW_BITS = HIGH_BITS - EACH_REGISTER;
  private static final long[] ZEROS = new long[GROUPS];

  /** The {@link #weight} of two registers together, or of one alone. */
  private static final long[] WEIGHTS =
      IntStream.rangeClosed(0, PAIR_MASK)
          .mapToLong(pair -> weight(pair & MASK) + weight(pair >> BITS))
          .toArray();

  private final long[] groups = new long[GROUPS];
  private final long[] otherGroups = new long[GROUPS];

  /** With room for the word of the last group. */
  private final byte[] dense = new byte[DENSE_BYTES + Long.BYTES];

  /** Whether {@link #used} and {@link #weights} are right, and no register is full. */
  private boolean summed = true;

  private int used;
  private long weights;

  static int indexOf(long hash) {
    return (int) hash & (COUNT - 1);
  }

  static int rankOf(long hash) {
    return Long.numberOfTrailingZeros((hash >>> INDEX_BITS) | (1L << RANK_BITS)) + 1;
  }

  /**
   * What a register adds to the estimator's sum, unless it is at either end of its range. The unit
   * is the least weight, in which the sum of all is exact as an unsigned number.
   */
  static long weight(int value) {
    return value == 0 ? 0 : (1L << RANK_BITS) >>> value;
  }

  /**
   * The improved estimator of Otmar Ertl, "New cardinality estimation algorithms for HyperLogLog
   * sketches", from how many registers are empty or full and from the weights of the others.
   */
  static long estimate(int empty, int full, long weights) {
    double unsignedWeights = Math.abs((double) weights); // at most 2^63
    double sum =
        (COUNT * tau((double) (COUNT - full) / COUNT) + unsignedWeights) / (1L << RANK_BITS)
            + COUNT * sigma((double) empty / COUNT);
    return Math.round(0.5 / Math.log(2) * COUNT * COUNT / sum);
  }

  public int get(int index) {
    return (int) (groups[groupOf(index)] >>> shiftOf(index)) & MASK;
  }

  public Registers clear() {
    Arrays.fill(groups, 0);
    summed = true;
    used = 0;
    weights = 0;
    return this;
  }

  public long estimate() {
    return summed
        ? estimate(COUNT - used, 0, weights)
        : estimate(count(0), count(HIGHEST_RANK), sumWeights());
  }

  /** The first register from {@code index} on that is not zero, or the count. */
  int nextUsed(int index) {
    int group = groupOf(index);
    long rest = groups[group] & (-1L << shiftOf(index));
    if (rest == 0) {
      int zeros = Arrays.mismatch(groups, group + 1, GROUPS, ZEROS, group + 1, GROUPS);
      if (zeros < 0) {
        return COUNT;
      }
      group += 1 + zeros;
      rest = groups[group];
    }
    return group * GROUP_SIZE + Long.numberOfTrailingZeros(rest) / BITS;
  }

  void raise(int index, int rank) {
    int old = get(index);
    if (rank > old) {
      groups[groupOf(index)] += (long) (rank - old) << shiftOf(index);
      used += old == 0 ? 1 : 0;
      weights += WEIGHTS[rank] - WEIGHTS[old];
      if (rank == HIGHEST_RANK) {
        summed = false;
      }
    }
  }

  void mergeDense(Bytes sketch, int offset) {
    sketch.read(offset, dense, 0, DENSE_BYTES);
    if (summed && used == 0) {
      unpack(dense, groups);
    } else {
      unpack(dense, otherGroups);
      raiseAll(groups, otherGroups);
    }
    summed = false;
  }

  /** Also overwrites the two bytes after the registers. */
  void writeDense(byte[] target, int offset) {
    for (int group = 0; group < GROUPS; group++) {
      LONGS.set(target, offset + group * GROUP_BYTES, groups[group]);
    }
  }

  private int count(int value) {
    long sought = EACH_REGISTER * value;
    int others = 0;
    for (long group : groups) {
      long difference = group ^ sought;
      others += Long.bitCount((((difference & LOW_BITS) + LOW_BITS) | difference) & HIGH_BITS);
    }
    return COUNT - others;
  }

  private long sumWeights() {
    long sum = 0;
    for (long group : groups) {
      sum +=
          (pairWeight(group, 0) + pairWeight(group, 1))
              + (pairWeight(group, 2) + pairWeight(group, 3));
    }
    return sum;
  }

  private static void unpack(byte[] dense, long[] groups) {
    for (int group = 0; group < GROUPS; group++) {
      groups[group] = (long) LONGS.get(dense, group * GROUP_BYTES) & (HIGH_BITS | LOW_BITS);
    }
  }

  /** Compares all the registers of a group at once. */
  private static void raiseAll(long[] mine, long[] theirs) {
    for (int group = 0; group < GROUPS; group++) {
      long own = mine[group];
      long given = theirs[group];
      long lowBitsNotLess = (given | HIGH_BITS) - (own & LOW_BITS);
      long notLess = (given ^ ((given ^ lowBitsNotLess) & ~(given ^ own))) & HIGH_BITS;
      long taken = (notLess << 1) - (notLess >>> (BITS - 1));
      mine[group] = own ^ ((own ^ given) & taken);
    }
  }

  private static int groupOf(int index) {
    return index >>> 3;
  }

  private static int shiftOf(int index) {
    return (index & (GROUP_SIZE - 1)) * BITS;
  }

  private static long pairWeight(long group, int pair) {
    return WEIGHTS[(int) (group >>> (pair * 2 * BITS)) & PAIR_MASK];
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
