package dev.mayfly.server.rules;

import dev.mayfly.engine.Key;

/**
 * What has happened under one prefix. Each shard counts in its own part of an array, under its
 * lock, so counting needs no atomic instruction. Any thread may read the totals, as estimates.
 */
final class RuleCounts {
  enum Count {
    HITS,
    MISSES,
    WRITES,
    EXPIRED,
    EVICTED,
    TTLS_SUPPLIED,
    TTLS_CLAMPED;

    @SuppressWarnings("EnumOrdinal") // it is an index, and never stored
    private final int index = ordinal();
  }

  /** A cache line of longs. */
  private static final int PER_SHARD = 8;

  private final long[] counts;
  private final long[] atReset = new long[PER_SHARD];

  RuleCounts(int shards) {
    counts = new long[shards * PER_SHARD];
  }

  void add(Count count, Key key) {
    counts[key.shard().number() * PER_SHARD + count.index]++;
  }

  synchronized long total(Count count) {
    long total = -atReset[count.index];
    for (int at = count.index; at < counts.length; at += PER_SHARD) {
      total += counts[at];
    }
    return total;
  }

  synchronized void reset() {
    for (Count count : Count.values()) {
      atReset[count.index] += total(count);
    }
  }
}
