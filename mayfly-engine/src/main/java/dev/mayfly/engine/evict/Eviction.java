package dev.mayfly.engine.evict;

/** A store's memory limit and its policy, which any thread may change at any time. */
public final class Eviction {
  /** The access clock ticks about this often while as many accesses go by as there are keys. */
  private static final int TICKS_PER_TURNOVER = 1024;

  private static final int MIN_ACCESSES_PER_TICK = 4;
  private static final int ACCESSES_BETWEEN_IDLE_CHECKS = 1024;

  private static final long CLAIM_LIFE_NANOS = 200_000_000;

  private final AccessClock clock = new AccessClock();
  private final Frequency frequency = new Frequency();
  private volatile long limitBytes;
  private volatile long claimedBytes;
  private volatile long claimedNanos;
  private volatile int samples = 5;
  private volatile EvictionPolicy policy = EvictionPolicy.NOEVICTION;
  private volatile Ranking ranking = new Recency(clock);

  /** The limit, or 0 for none. */
  public long limitBytes() {
    return limitBytes;
  }

  public void setLimitBytes(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** How many keys are compared for each one that is evicted. */
  public int samples() {
    return samples;
  }

  public void setSamples(int samples) {
    this.samples = samples;
  }

  public EvictionPolicy policy() {
    return policy;
  }

  public void setPolicy(EvictionPolicy policy) {
    this.ranking =
        switch (policy) {
          case NOEVICTION, ALLKEYS_LRU, VOLATILE_LRU -> new Recency(clock);
          case ALLKEYS_LFU, VOLATILE_LFU -> frequency;
          case ALLKEYS_RANDOM, VOLATILE_RANDOM -> new Recency.Chance(clock);
          case ALLKEYS_ADAPTIVE, VOLATILE_ADAPTIVE -> new HitDensity();
          case VOLATILE_TTL -> new Recency.NearestDeadline(clock);
        };
    this.policy = policy;
  }

  public Ranking ranking() {
    return ranking;
  }

  public AccessClock clock() {
    return clock;
  }

  public Frequency frequency() {
    return frequency;
  }

  /** The room that a large write is gathering over several turns, or 0. */
  long claimedBytes() {
    long bytes = claimedBytes;
    if (bytes != 0 && System.nanoTime() - claimedNanos > CLAIM_LIFE_NANOS) {
      claim(bytes, false); // its client has gone
      return 0;
    }
    return bytes;
  }

  /** Renews or ends a claim, unless a larger one stands. */
  synchronized void claim(long bytes, boolean stands) {
    if (bytes >= claimedBytes) {
      claimedNanos = System.nanoTime();
      claimedBytes = stands ? bytes : 0;
    }
  }

  /** Counts a run of accesses, and returns how many more to let go by before the next call. */
  public int tick(long keys) {
    if (limitBytes == 0 || !policy.ranksByRecency()) {
      return ACCESSES_BETWEEN_IDLE_CHECKS;
    }
    clock.tick();
    return Math.clamp(keys / TICKS_PER_TURNOVER, MIN_ACCESSES_PER_TICK, Integer.MAX_VALUE);
  }
}
