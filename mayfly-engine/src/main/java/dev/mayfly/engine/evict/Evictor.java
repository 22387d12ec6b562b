package dev.mayfly.engine.evict;

import static dev.mayfly.engine.memory.PagePool.PAGE_BYTES;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Store;
import dev.mayfly.engine.memory.PagePool;

/**
 * Keeps a store within its memory limit by making room before a write, not after it. Each thread
 * has its own, and calls it while it holds no lock.
 *
 * <p>Dead keys and garbage go first, then holes, and only then living keys. The limit counts pages,
 * and evicting leaves holes, so a page has to be compacted away. Keys are evicted in batches, whose
 * other holes take the writes that follow; that keeps the records moved per eviction few.
 */
public final class Evictor {
  public enum Room {
    READY,
    /** Nothing more can be freed, or the write could never fit. */
    REFUSED,
    /** There is more to free than one call should take, or a lock is held for long. Ask again. */
    LATER
  }

  /** Even a small write may start a page for its record and another for the index. */
  private static final long HEADROOM_BYTES = 2 * PAGE_BYTES;

  private static final long LARGE_WRITE_BYTES = 1 << 20;
  private static final long MIN_OVERDRAFT_BYTES = 1 << 20;
  private static final int OVERDRAFTS_PER_LIMIT = 4;
  private static final long PATIENCE_NANOS = 1_000_000;
  private static final long MAX_BATCH_BYTES = 256 * 1024;
  private static final int BATCHES_PER_LIMIT = 256;

  private final Accessor accessor;
  private final Store store;
  private final PagePool pool;
  private final Eviction eviction;
  private final Victims victims;
  private int nextToCompact;
  private boolean blocked;

  /** Whether the holes that there are now come from evicting, and should be given up. */
  private boolean hasEvicted;

  public Evictor(Accessor accessor) {
    this.accessor = accessor;
    this.store = accessor.store();
    this.pool = store.pool();
    this.eviction = store.eviction();
    this.victims = new Victims(accessor);
  }

  /** Whether {@code bytes} more fit as things stand. It may be called under any locks. */
  public boolean hasRoom(long bytes) {
    long limit = eviction.limitBytes();
    return (limit == 0 || pool.usedBytes() + bytes + HEADROOM_BYTES <= limitFor(bytes))
        && pool.prepare(bytes);
  }

  /**
   * Whether {@code bytes} more may be stored now and paid for by evicting afterwards. That is for a
   * transaction or script, under which nothing can be evicted. It may be called under any locks.
   */
  public boolean mayOverdraw(long bytes) {
    long limit = eviction.limitBytes();
    long overdraft = Math.max(MIN_OVERDRAFT_BYTES, evicts() ? limit / OVERDRAFTS_PER_LIMIT : 0);
    return hasRoom(bytes) || (pool.usedBytes() + bytes <= limit + overdraft && pool.prepare(bytes));
  }

  /** Whether room could be made for a small write. It may be called under any locks. */
  public boolean acceptsWrites() {
    return hasRoom(0) || (evicts() && HEADROOM_BYTES <= eviction.limitBytes());
  }

  public Room makeRoom(long bytes, long clockMillis) {
    return hasRoom(bytes) ? Room.READY : freeFor(bytes, clockMillis);
  }

  /** Takes one step if the store is over its limit, and says whether it did. */
  public boolean stepTowardsLimit(long clockMillis) {
    long limit = eviction.limitBytes();
    return limit != 0 && pool.usedBytes() > limit && step(clockMillis);
  }

  private Room freeFor(long bytes, long clockMillis) {
    if (bytes + HEADROOM_BYTES > eviction.limitBytes()) {
      return Room.REFUSED;
    }
    if (bytes < LARGE_WRITE_BYTES) {
      return evictFor(bytes, clockMillis);
    }
    Room room =
        eviction.claimedBytes() >= bytes ? Room.READY : checkEnoughCanGo(bytes, clockMillis);
    if (room != Room.READY) {
      return room;
    }
    room = evictFor(bytes, clockMillis);
    eviction.claim(bytes, room == Room.LATER);
    return room;
  }

  /** Room that a larger write is still gathering is not there for this one to take. */
  private long limitFor(long bytes) {
    long claimed = eviction.claimedBytes();
    return eviction.limitBytes() - (claimed > bytes ? claimed : 0);
  }

  /** A write that would not fit even so must be refused before it has cost any key. */
  private Room checkEnoughCanGo(long bytes, long clockMillis) {
    if (!evicts()) {
      return Room.READY; // it can cost none
    }
    long lastPages = (long) store.shardCount() * HEADROOM_BYTES;
    if (bytes + HEADROOM_BYTES + lastPages > eviction.limitBytes()) {
      return Room.REFUSED;
    }
    long missing =
        pool.usedBytes()
            + bytes
            + HEADROOM_BYTES
            - Math.max(eviction.limitBytes(), pool.usedBytes());
    boolean allMayGo = !eviction.policy().volatileOnly() && store.protections() == null;
    return allMayGo ? Room.READY : victims.survey(missing, clockMillis);
  }

  private Room evictFor(long bytes, long clockMillis) {
    // When the limit has just been lowered, a write pays for itself and leaves the rest for later.
    long limit = evicts() ? Math.max(limitFor(bytes), pool.usedBytes()) : eviction.limitBytes();
    long target = limit - HEADROOM_BYTES - bytes;
    long start = System.nanoTime();
    hasEvicted = false;
    while (pool.usedBytes() > target) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        boolean hasPaid =
            hasEvicted && bytes < PAGE_BYTES && limit > limitFor(bytes) + HEADROOM_BYTES;
        return hasPaid ? Room.READY : Room.LATER;
      }
      if (!step(clockMillis)) {
        return blocked ? Room.LATER : Room.REFUSED;
      }
    }
    return pool.prepare(bytes) ? Room.READY : Room.REFUSED;
  }

  private boolean step(long clockMillis) {
    blocked = false;
    long batchBytes = Math.clamp(eviction.limitBytes() / BATCHES_PER_LIMIT, 1, MAX_BATCH_BYTES);
    int plentyOfHoles = 2 + (int) (2 * batchBytes / PAGE_BYTES / store.shardCount());
    if (reclaimDead(clockMillis) || compact(hasEvicted ? 1 : plentyOfHoles, clockMillis)) {
      return true;
    }
    if (blocked) {
      return false;
    }
    Victims.Outcome outcome =
        evicts() ? victims.evict(batchBytes, clockMillis) : Victims.Outcome.NONE_LEFT;
    blocked = outcome == Victims.Outcome.BLOCKED;
    hasEvicted |= outcome == Victims.Outcome.TRIED;
    return outcome == Victims.Outcome.TRIED || compact(1, clockMillis);
  }

  private boolean evicts() {
    return eviction.policy() != EvictionPolicy.NOEVICTION && store.removesKeys();
  }

  private boolean reclaimDead(long clockMillis) {
    for (int number = 0; number < store.shardCount(); number++) {
      if (accessor.needsCare(number, clockMillis)
          && lock(store.shardsToRemoveFrom(number), clockMillis)) {
        try {
          accessor.reclaim(store.shard(number));
          return true;
        } finally {
          accessor.unlock();
        }
      }
    }
    return false;
  }

  private boolean compact(int minPages, long clockMillis) {
    for (int i = 0; i < store.shardCount(); i++) {
      nextToCompact = (nextToCompact + 1) % store.shardCount();
      if (!lock(1L << nextToCompact, clockMillis)) {
        return false;
      }
      try {
        if (store.shard(nextToCompact).compact(minPages)) {
          return true;
        }
      } finally {
        accessor.unlock();
      }
    }
    return false;
  }

  private boolean lock(long shards, long clockMillis) {
    blocked = blocked || !accessor.tryLock(shards, clockMillis);
    return !blocked;
  }
}
