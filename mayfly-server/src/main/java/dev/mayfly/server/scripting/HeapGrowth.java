package dev.mayfly.server.scripting;

import java.lang.ref.WeakReference;

/**
 * Notices that the heap has grown, and seldom pays for measuring it unless the collector has run.
 */
final class HeapGrowth {
  /** A young collection can miss a weak reference that it promotes, so that is not the only cue. */
  private static final int CALLS_BETWEEN_LOOKS = 16;

  private final long stepBytes;
  private WeakReference<Object> untilCollection = new WeakReference<>(new Object());
  private long leastUsedBytes;
  private int calls;

  HeapGrowth(long stepBytes) {
    this.stepBytes = stepBytes;
  }

  /** Whether it has grown by a step since this last said so. */
  boolean tookAStep() {
    if (++calls < CALLS_BETWEEN_LOOKS && !untilCollection.refersTo(null)) {
      return false;
    }
    calls = 0;
    if (untilCollection.refersTo(null)) {
      untilCollection = new WeakReference<>(new Object());
    }
    long usedBytes = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    boolean grown = usedBytes > leastUsedBytes + stepBytes;
    leastUsedBytes = grown ? usedBytes : Math.min(leastUsedBytes, usedBytes);
    return grown;
  }
}
