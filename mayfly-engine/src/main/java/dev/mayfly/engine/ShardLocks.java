package dev.mayfly.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * A spin lock and a time for each shard, on cache lines of their own. A lock has no owner thread
 * and is not reentrant. Most holders need well under a microsecond, so a waiter spins; if the wait
 * grows long it gives up, and its caller does other work instead of blocking an event loop.
 */
final class ShardLocks {
  private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[].class);

  /** Two lines, since processors fetch them in pairs. */
  private static final int STRIDE = 16;

  private static final int HELD = 8;
  private static final int NOW_MILLIS = 9;
  private static final int SPINS = 256;
  private static final long SPINNING_NANOS = 50_000;
  private static final long PATIENCE_NANOS = 200_000;

  private final long[] cells;

  ShardLocks(int shards) {
    cells = new long[(shards + 1) * STRIDE];
  }

  boolean tryLock(int shard) {
    int cell = shard * STRIDE + HELD;
    return CELLS.compareAndSet(cells, cell, 0L, 1L) || awaitBriefly(cell);
  }

  void unlock(int shard) {
    CELLS.setRelease(cells, shard * STRIDE + HELD, 0L);
  }

  /** Moves a locked shard's time forward to {@code millis} unless it is later, and returns it. */
  long advanceTo(int shard, long millis) {
    long nowMillis = Math.max(millis, cells[shard * STRIDE + NOW_MILLIS]);
    cells[shard * STRIDE + NOW_MILLIS] = nowMillis;
    return nowMillis;
  }

  private boolean awaitBriefly(int cell) {
    long start = System.nanoTime();
    do {
      for (int i = 0; i < SPINS; i++) {
        if ((long) CELLS.getOpaque(cells, cell) == 0 && CELLS.compareAndSet(cells, cell, 0L, 1L)) {
          return true;
        }
        Thread.onSpinWait();
      }
      if (System.nanoTime() - start > SPINNING_NANOS) {
        LockSupport.parkNanos(1); // the holder may be waiting for this very core
      }
    } while (System.nanoTime() - start < PATIENCE_NANOS);
    return false;
  }
}
