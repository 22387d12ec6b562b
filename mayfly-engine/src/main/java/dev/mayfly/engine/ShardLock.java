package dev.mayfly.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A spin lock, and the shard's time, on a cache line of their own. It has no owner thread and is
 * not reentrant. Most holders need well under a microsecond, so a waiter spins; if the wait grows
 * long it gives up, and its caller does other work instead of blocking an event loop.
 */
final class ShardLock {
  private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int HELD = 8;
  private static final int NOW_MILLIS = 9;
  private static final int SPINS = 256;
  private static final long PATIENCE_NANOS = 200_000;

  private final long[] cells = new long[18];

  boolean tryLock() {
    return CELLS.compareAndSet(cells, HELD, 0L, 1L) || awaitBriefly();
  }

  void unlock() {
    CELLS.setRelease(cells, HELD, 0L);
  }

  /** Moves the shard's time forward to {@code millis} unless it is later, and returns it. */
  long advanceTo(long millis) {
    long nowMillis = Math.max(millis, cells[NOW_MILLIS]);
    cells[NOW_MILLIS] = nowMillis;
    return nowMillis;
  }

  private boolean awaitBriefly() {
    long start = System.nanoTime();
    do {
      for (int i = 0; i < SPINS; i++) {
        if ((long) CELLS.getOpaque(cells, HELD) == 0 && CELLS.compareAndSet(cells, HELD, 0L, 1L)) {
          return true;
        }
        Thread.onSpinWait();
      }
      letHolderRun();
    } while (System.nanoTime() - start < PATIENCE_NANOS);
    return false;
  }

  @SuppressWarnings("ThreadPriorityCheck") // the holder may be waiting for this very core
  private static void letHolderRun() {
    Thread.yield();
  }
}
