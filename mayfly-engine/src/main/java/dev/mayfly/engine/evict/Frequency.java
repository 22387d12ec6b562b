package dev.mayfly.engine.evict;

import dev.mayfly.engine.Key;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Least frequently used, with the meaning that Valkey gives to its settings: a counter that grows
 * with the logarithm of a key's accesses, and loses one for each period in which it had none.
 *
 * <pre>
 * history:  | minute of the last access (16 bits) | counter (8) |
 * </pre>
 */
public final class Frequency implements Ranking {
  /** A new key starts above zero, so that it outlives keys that have gone cold. */
  private static final int NEW_KEY_COUNT = 5;

  private static final int MAX_COUNT = 255;
  private static final int MINUTE_MASK = 0xFFFF;

  private volatile int logFactor = 10;
  private volatile int decayMinutes = 1;

  public void setLogFactor(int logFactor) {
    this.logFactor = logFactor;
  }

  public void setDecayMinutes(int decayMinutes) {
    this.decayMinutes = decayMinutes;
  }

  /** The history of a key whose counter is {@code count} now. */
  public static int history(int count, long nowMillis) {
    return minute(nowMillis) << Byte.SIZE | count;
  }

  /** The counter, after its decay. */
  public int count(int history, long nowMillis) {
    int idle = idleMinutes(history, nowMillis);
    int period = decayMinutes;
    int count = history & MAX_COUNT;
    return idle == 0 || period == 0 ? count : Math.max(0, count - idle / period);
  }

  @Override
  public int created(Key key, long nowMillis) {
    return history(NEW_KEY_COUNT, nowMillis);
  }

  @Override
  public int accessed(int history, long nowMillis) {
    int count = count(history, nowMillis);
    long odds = Math.max(0L, count - NEW_KEY_COUNT) * logFactor + 1;
    boolean lucky = Math.unsignedMultiplyHigh(ThreadLocalRandom.current().nextLong(), odds) == 0;
    return history(lucky ? Math.min(count + 1, MAX_COUNT) : count, nowMillis);
  }

  @Override
  public long coldness(Key key, long nowMillis) {
    int history = key.access();
    return (long) (MAX_COUNT - count(history, nowMillis)) << Short.SIZE
        | idleMinutes(history, nowMillis);
  }

  private static int minute(long nowMillis) {
    return (int) (nowMillis / 60_000) & MINUTE_MASK;
  }

  private static int idleMinutes(int history, long nowMillis) {
    return (minute(nowMillis) - (history >>> Byte.SIZE)) & MINUTE_MASK;
  }
}
