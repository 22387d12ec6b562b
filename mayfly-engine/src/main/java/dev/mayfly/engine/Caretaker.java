package dev.mayfly.engine;

import dev.mayfly.engine.evict.Evictor;
import dev.mayfly.engine.memory.PagePool;
import dev.mayfly.engine.record.Storage;

/**
 * The background work of a set of shards, in slices of time: expiring keys, freeing garbage, coming
 * down to the memory limit, compacting, and returning memory to the system, in that order. Each
 * step takes one lock for some tens of microseconds.
 */
public final class Caretaker {
  private static final long TIDY_INTERVAL_MILLIS = 100;

  /** Holes are left alone up to this share of a shard, since new keys will soon fill them. */
  private static final int PAGES_PER_TOLERATED_HOLE = 64;

  private final Accessor accessor;
  private final Evictor evictor;
  private final Store store;
  private final PagePool pool;
  private final long shards;
  private long lastTidyNanos;
  private boolean untidy;

  public Caretaker(Accessor accessor, Evictor evictor, long shards) {
    this.accessor = accessor;
    this.evictor = evictor;
    this.store = accessor.store();
    this.pool = store.pool();
    this.shards = shards;
    this.lastTidyNanos = System.nanoTime();
  }

  /**
   * Works for about {@code budgetNanos}, and returns the milliseconds until there is more to do.
   */
  public long work(long clockMillis, long budgetNanos) {
    long start = System.nanoTime();
    if (start - lastTidyNanos > TIDY_INTERVAL_MILLIS * 1_000_000) {
      lastTidyNanos = start;
      untidy = true;
    }
    while (reclaim(clockMillis) || tidy(clockMillis)) {
      if (System.nanoTime() - start > budgetNanos) {
        return 0;
      }
    }
    long waitMillis = TIDY_INTERVAL_MILLIS;
    for (long rest = store.removesKeys() ? shards : 0; rest != 0; rest &= rest - 1) {
      long untilDue = store.agenda.get(Long.numberOfTrailingZeros(rest)) - clockMillis;
      waitMillis = Math.clamp(untilDue, 0, (int) waitMillis - 1) + 1L;
    }
    return waitMillis;
  }

  /** Does all that there is to do, however long it takes. */
  public void catchUp(long clockMillis) {
    int lockFailures;
    do {
      lockFailures = accessor.lockFailures();
      untidy = true;
      work(clockMillis, Long.MAX_VALUE);
    } while (accessor.lockFailures() != lockFailures);
  }

  private boolean reclaim(long clockMillis) {
    boolean worked = false;
    for (long rest = shards; rest != 0; rest &= rest - 1) {
      int number = Long.numberOfTrailingZeros(rest);
      if (accessor.needsCare(number, clockMillis)
          && accessor.tryLock(store.shardsToRemoveFrom(number), clockMillis)) {
        try {
          accessor.reclaim(store.shard(number));
        } finally {
          accessor.unlock();
        }
        worked = true;
      }
    }
    return worked;
  }

  private boolean tidy(long clockMillis) {
    if (!untidy) {
      return false;
    }
    boolean worked = evictor.stepTowardsLimit(clockMillis);
    for (long rest = shards; rest != 0; rest &= rest - 1) {
      if (accessor.tryLock(Long.lowestOneBit(rest), clockMillis)) {
        try {
          store.lodgers.dropVacant(accessor.lockedShards());
          worked |= tidy(store.shard(Long.numberOfTrailingZeros(rest)));
        } finally {
          accessor.unlock();
        }
      }
    }
    untidy = worked || pool.releaseExtent();
    return untidy;
  }

  private boolean tidy(Shard shard) {
    Storage storage = shard.storage;
    int pages = storage.records.pageCount() + storage.blocks.slabs().pageCount();
    if (shard.keys() == 0 && pages > 0) {
      shard.clear();
      return true;
    }
    if (shard.compact(1 + pages / PAGES_PER_TOLERATED_HOLE)) {
      return true;
    }
    int waterline = pool.waterline();
    return pool.hasPagesAboveWaterline()
        && (storage.records.lowerPage(waterline, (from, to) -> {})
            || storage.blocks.lowerPage(waterline));
  }
}
