package dev.mayfly.engine;

import static dev.mayfly.engine.Key.NO_DEADLINE;

import dev.mayfly.engine.index.HashIndex;
import java.util.Arrays;

/**
 * How many keys a shard has, and what deadlines. Every thread writes these counts in turn, so they
 * lie close together and away from all that is only read.
 */
final class Census {
  /** Deadlines are summed in seconds, and up to this one, so that the sum cannot overflow. */
  private static final long MAX_SUMMED_SECONDS = 1L << 33;

  /** A cache line of longs. */
  private static final int MARGIN = 8;

  private static final int KEYS = MARGIN;
  private static final int VOLATILE_KEYS = KEYS + 1;
  private static final int FIRST_DATABASE = VOLATILE_KEYS + 1;

  // Of each database.
  private static final int WITH_DEADLINE = 0;
  private static final int DEADLINE_SUM = 1;
  private static final int WITH_TIMED_MEMBERS = 2;
  private static final int STRIDE = 3;

  private final long[] counts;

  Census(int databases) {
    counts = new long[start(databases) + MARGIN];
  }

  long keys() {
    return counts[KEYS];
  }

  long volatileKeys() {
    return counts[VOLATILE_KEYS];
  }

  long volatileKeys(int database) {
    return counts[start(database) + WITH_DEADLINE];
  }

  long deadlineSumSeconds(int database) {
    return counts[start(database) + DEADLINE_SUM];
  }

  long keysWithTimedMembers(int database) {
    return counts[start(database) + WITH_TIMED_MEMBERS];
  }

  void countKeys(int change) {
    counts[KEYS] += change;
  }

  void deadlineChanged(int database, long fromMillis, long toMillis) {
    int change = (fromMillis == NO_DEADLINE ? 1 : 0) - (toMillis == NO_DEADLINE ? 1 : 0);
    counts[VOLATILE_KEYS] += change;
    counts[start(database) + WITH_DEADLINE] += change;
    counts[start(database) + DEADLINE_SUM] += summed(toMillis) - summed(fromMillis);
  }

  void memberDueChanged(int database, long fromMillis, long toMillis) {
    counts[start(database) + WITH_TIMED_MEMBERS] +=
        (fromMillis == HashIndex.NEVER ? 1 : 0) - (toMillis == HashIndex.NEVER ? 1 : 0);
  }

  void dropDatabase(int database, long keys) {
    counts[KEYS] -= keys;
    counts[VOLATILE_KEYS] -= volatileKeys(database);
    Arrays.fill(counts, start(database), start(database + 1), 0);
  }

  void swapDatabases(int first, int second) {
    long[] ofFirst = Arrays.copyOfRange(counts, start(first), start(first + 1));
    System.arraycopy(counts, start(second), counts, start(first), STRIDE);
    System.arraycopy(ofFirst, 0, counts, start(second), STRIDE);
  }

  void clear() {
    Arrays.fill(counts, 0);
  }

  private static int start(int database) {
    return FIRST_DATABASE + database * STRIDE;
  }

  private static long summed(long deadlineMillis) {
    return deadlineMillis == NO_DEADLINE ? 0 : Math.min(deadlineMillis / 1000, MAX_SUMMED_SECONDS);
  }
}
