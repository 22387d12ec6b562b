package dev.mayfly.engine.evict;

import dev.mayfly.engine.Key;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The adaptive policy: it evicts the keys from which the fewest hits can be expected for each byte,
 * and learns that expectation from the workload as it runs. The idea is LHD's (Beckmann, Chen and
 * Cidon).
 *
 * <pre>
 * history:  | tick of the last access (18 bits) | times reused (3) | size of the last gap (3) |
 * </pre>
 *
 * The last two fields are a key's profile. For each profile and age it counts hits, and how often
 * the evictor's samples meet such a key; their ratio is a hit rate. So a scan teaches it that new
 * keys are worthless, and a shift in popularity that the old favourites are. Time is counted in
 * keys admitted, which is the pace at which room is needed. Threads update the counts without a
 * lock: an update that is lost only thins the sample.
 */
final class HitDensity implements Ranking {
  private static final int PROFILE_BITS = 6;
  private static final int PROFILES = 1 << PROFILE_BITS;
  private static final int GAP_BITS = 3;
  private static final int MAX_FIELD = (1 << GAP_BITS) - 1;
  private static final int TICK_MASK = HISTORY_MASK >>> PROFILE_BITS;

  /** Two classes of age for each doubling. */
  private static final int AGES = 2 * Integer.bitCount(TICK_MASK);

  private static final int TICKS_PER_TURNOVER = 512;
  private static final int MIN_SAMPLES_PER_LESSON = 4096;
  private static final float KEPT_PER_LESSON = 0.95f;

  /**
   * How many samples the assumption that recent keys do better is worth, until there are real ones.
   */
  private static final float PRIOR_SAMPLES = 32;

  /** A large cache counts one hit in this many, so that its loops seldom write to shared memory. */
  private static final int SPARSE_COUNTING = 16;

  private static final long SPARSE_FROM_KEYS = 100_000;

  private final AtomicInteger ticks = new AtomicInteger();
  private final float[] hits = new float[PROFILES * AGES];
  private final float[] sightings = new float[PROFILES * AGES];
  private volatile float[] hitRates = learn(hits, sightings);
  private volatile long keys;
  private volatile boolean evicting;
  private int samplesUntilLesson = MIN_SAMPLES_PER_LESSON;

  @Override
  public int created(Key key, long nowMillis) {
    long estimate = key.shard().keys() * key.accessor().store().shardCount();
    if (ThreadLocalRandom.current().nextLong(estimate + 1) < TICKS_PER_TURNOVER) {
      keys = estimate;
      ticks.incrementAndGet();
    }
    return history(0);
  }

  @Override
  public int accessed(int history, long nowMillis) {
    int age = age(history);
    if (age == 0) {
      return history; // a burst of accesses says no more than one
    }
    int weight = keys < SPARSE_FROM_KEYS ? 1 : SPARSE_COUNTING;
    if (evicting && (ThreadLocalRandom.current().nextInt() & (weight - 1)) == 0) {
      hits[cell(history, age)] += weight;
    }
    int reuses = Math.min(MAX_FIELD, ((history & (PROFILES - 1)) >>> GAP_BITS) + 1);
    int gap = Math.clamp(log2(age) - 2, 0, MAX_FIELD);
    return history(reuses << GAP_BITS | gap);
  }

  @Override
  public long coldness(Key key, long nowMillis) {
    int history = key.access();
    int age = age(history);
    int cell = cell(history, Math.max(1, age));
    sightings[cell] += age == 0 ? 0 : 1;
    if (--samplesUntilLesson <= 0) {
      takeLesson();
    }
    // Positive floats order as their bits do.
    int density = Float.floatToRawIntBits(hitRates[cell] / (float) key.footprint());
    return (long) (Integer.MAX_VALUE - density) << Short.SIZE | Math.min(age, 0xFFFF);
  }

  private synchronized void takeLesson() {
    samplesUntilLesson = Math.clamp(keys / 2, MIN_SAMPLES_PER_LESSON, Integer.MAX_VALUE);
    evicting = true;
    hitRates = learn(hits, sightings);
    for (int cell = 0; cell < hits.length; cell++) {
      hits[cell] *= KEPT_PER_LESSON;
      sightings[cell] *= KEPT_PER_LESSON;
    }
  }

  /** A key is worth the best average rate that it can reach by being kept for some more time. */
  private static float[] learn(float[] hits, float[] sightings) {
    float allHits = 1;
    float allSightings = 1;
    for (int cell = 0; cell < hits.length; cell++) {
      allHits += hits[cell];
      allSightings += sightings[cell];
    }
    float[] rates = new float[hits.length];
    for (int cell = 0; cell < hits.length; cell++) {
      int ageClass = cell % AGES;
      int reuses = (cell / AGES) >>> GAP_BITS;
      double assumedRate =
          allHits
              / allSightings
              * (1 + reuses)
              * Math.pow(2, -ageClass / 2.0)
              * TICKS_PER_TURNOVER
              / 32;
      float hitSum = (float) assumedRate * PRIOR_SAMPLES;
      float sightingSum = PRIOR_SAMPLES;
      for (int later = cell; later < cell - ageClass + AGES; later++) {
        hitSum += hits[later];
        sightingSum += sightings[later];
        rates[cell] = Math.max(rates[cell], hitSum / sightingSum);
      }
    }
    return rates;
  }

  private int history(int profile) {
    return (ticks.get() & TICK_MASK) << PROFILE_BITS | profile;
  }

  private int age(int history) {
    return (ticks.get() - (history >>> PROFILE_BITS)) & TICK_MASK;
  }

  private static int cell(int history, int age) {
    int doublings = log2(age);
    int upperHalf = age << 1 >>> doublings & 1;
    return (history & (PROFILES - 1)) * AGES + 2 * doublings + upperHalf;
  }

  private static int log2(int number) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(number);
  }
}
