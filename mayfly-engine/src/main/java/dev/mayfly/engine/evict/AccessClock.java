package dev.mayfly.engine.evict;

import static dev.mayfly.engine.evict.Ranking.HISTORY_MASK;

import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The clock by which keys age. It ticks each second, and also with the number of accesses, since
 * seconds cannot rank a cache that turns over within one. Landmarks turn a stamp back into a time.
 * Thread-safe.
 */
public final class AccessClock {
  /** Old landmarks are thinned out, to leave an error of about one part in this many. */
  private static final int PRECISION = 200;

  private static final int LANDMARKS_BETWEEN_THINNINGS = 1024;

  private final AtomicLong ticks = new AtomicLong();
  private final TreeMap<Long, Long> millisByTick = new TreeMap<>();
  private volatile long nextLandmarkMillis = Long.MIN_VALUE;
  private int landmarks;

  /** To be called as time passes. */
  public void observe(long nowMillis) {
    if (nowMillis >= nextLandmarkMillis) {
      addLandmark(nowMillis);
    }
  }

  public synchronized long idleSeconds(int stamp, long nowMillis) {
    long tick = ticks.get() - ticksSince(stamp);
    Map.Entry<Long, Long> landmark = millisByTick.floorEntry(tick);
    if (landmark != null) {
      return Math.max(0, nowMillis - landmark.getValue()) / 1000;
    }
    Map.Entry<Long, Long> first = millisByTick.firstEntry();
    return first.getKey() - tick + (nowMillis - first.getValue()) / 1000;
  }

  /** The stamp of a key that was last used so long ago. */
  public synchronized int stampFor(long idleSeconds, long nowMillis) {
    long thenMillis = nowMillis - Math.min(idleSeconds, HISTORY_MASK / 2) * 1000;
    for (Map.Entry<Long, Long> landmark : millisByTick.descendingMap().entrySet()) {
      if (landmark.getValue() <= thenMillis) {
        return (int) (landmark.getKey() & HISTORY_MASK);
      }
    }
    Map.Entry<Long, Long> first = millisByTick.firstEntry();
    return (int) (first.getKey() - Math.ceilDiv(first.getValue() - thenMillis, 1000))
        & HISTORY_MASK;
  }

  int stamp() {
    return (int) ticks.get() & HISTORY_MASK;
  }

  int ticksSince(int stamp) {
    return (stamp() - stamp) & HISTORY_MASK;
  }

  void tick() {
    ticks.incrementAndGet();
  }

  private synchronized void addLandmark(long nowMillis) {
    if (nowMillis < nextLandmarkMillis) {
      return;
    }
    millisByTick.put(ticks.incrementAndGet(), nowMillis);
    nextLandmarkMillis = nowMillis + 1000;
    if (++landmarks % LANDMARKS_BETWEEN_THINNINGS == 0) {
      thin(nowMillis);
    }
  }

  private void thin(long nowMillis) {
    long keptMillis = 0;
    for (Iterator<Long> times = millisByTick.values().iterator(); times.hasNext(); ) {
      long millis = times.next();
      if (keptMillis != 0 && millis - keptMillis < (nowMillis - millis) / PRECISION) {
        times.remove();
      } else {
        keptMillis = millis;
      }
    }
  }
}
