package dev.mayfly.engine.evict;

import dev.mayfly.engine.Key;
import java.util.concurrent.ThreadLocalRandom;

/** Least recently used: a key's history is the {@link AccessClock} at its last access. */
class Recency implements Ranking {
  private final AccessClock clock;

  Recency(AccessClock clock) {
    this.clock = clock;
  }

  @Override
  public final int created(Key key, long nowMillis) {
    return clock.stamp();
  }

  @Override
  public final int accessed(int history, long nowMillis) {
    return clock.stamp();
  }

  @Override
  public long coldness(Key key, long nowMillis) {
    return clock.ticksSince(key.access());
  }

  /** Loses the key that has the least time left. It keeps stamps only for OBJECT IDLETIME. */
  static final class NearestDeadline extends Recency {
    private static final long FARTHEST_MILLIS = (1L << 48) - 1;

    NearestDeadline(AccessClock clock) {
      super(clock);
    }

    @Override
    public long coldness(Key key, long nowMillis) {
      return FARTHEST_MILLIS - Math.clamp(key.deadlineMillis() - nowMillis, 0, FARTHEST_MILLIS);
    }
  }

  /** Loses any key. It keeps stamps only for OBJECT IDLETIME. */
  static final class Chance extends Recency {
    Chance(AccessClock clock) {
      super(clock);
    }

    @Override
    public long coldness(Key key, long nowMillis) {
      return ThreadLocalRandom.current().nextInt(HISTORY_MASK);
    }
  }
}
