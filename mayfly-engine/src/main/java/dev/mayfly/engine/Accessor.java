package dev.mayfly.engine;

import dev.mayfly.engine.Observer.Removal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.evict.Eviction;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.index.Reaper;
import dev.mayfly.engine.record.RecordView;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread's way into a {@link Store}: it locks shards, fixes the time for as long as it holds
 * them, and opens keys. No dead key gets past it.
 */
public final class Accessor {
  /** What this accessor has seen. Other threads may read the counts, as estimates. */
  public static final class Counts {
    public long hits;
    public long misses;
    public long expired;
    public long expiredFields;
    public long evicted;
    public long freedLater;
  }

  private static final long RETRY_NANOS = 100_000;
  private static final Slice SCRATCH_NAME = Slice.of("");

  private final Store store;
  private final ShardLocks locks;
  private final Lodgers lodgers;
  private final Eviction eviction;
  private final Observer observer;
  private final Counts counts = new Counts();
  private final Key due;
  private final HashCursor spareHashCursor;
  private final Reaper.Action expire = this::expire;
  private long locked;

  /** Shards that count as unlocked, though their locks have not been given up yet. */
  private long kept;

  private int lockFailures;
  private long nowMillis;
  private int accessesUntilTick;
  private boolean recordsAccess = true;
  private boolean seesDeadKeys;

  /** Where {@link #expire} is at work. */
  private Shard reapedShard;

  private int reapedDatabase;

  public Accessor(Store store, Observer observer) {
    this.store = store;
    this.locks = store.locks;
    this.lodgers = store.lodgers;
    this.eviction = store.eviction();
    this.observer = observer;
    this.reapedShard = store.shard(0);
    this.due = newKey();
    this.spareHashCursor = new HashCursor(this);
  }

  public Store store() {
    return store;
  }

  public Observer observer() {
    return observer;
  }

  public Counts counts() {
    return counts;
  }

  /** A handle for {@link #open}, worth keeping. */
  public Key newKey() {
    return new Key(this, store.shard(0));
  }

  /** The cursor with which opening a key expires its fields. No caller may keep it. */
  public HashCursor spareHashCursor() {
    return spareHashCursor;
  }

  /**
   * Locks a set of shards in order, or none of them if that takes long. Until {@link #unlock}, the
   * time is {@code clockMillis}, or the latest that one of those shards has seen.
   */
  public boolean tryLock(long shards, long clockMillis) {
    assert locked == 0;
    if (kept == shards && shards != 0 && clockMillis <= nowMillis) {
      locked = shards;
      kept = 0;
      return true;
    }
    releaseKept();
    return acquire(shards, clockMillis);
  }

  private boolean acquire(long shards, long clockMillis) {
    long latest = clockMillis;
    for (long rest = shards; rest != 0; rest &= rest - 1) {
      int shard = Long.numberOfTrailingZeros(rest);
      if (!locks.tryLock(shard)) {
        release();
        lockFailures++;
        return false;
      }
      locked |= Long.lowestOneBit(rest);
      latest = locks.advanceTo(shard, latest);
    }
    if (lodgers.isTied(shards) && lodgers.withTies(shards) != shards) {
      long all = lodgers.withTies(shards);
      release(); // so that they are taken in order
      return tryLock(all, clockMillis);
    }
    for (long rest = latest == clockMillis ? 0 : shards; rest != 0; rest &= rest - 1) {
      locks.advanceTo(Long.numberOfTrailingZeros(rest), latest);
    }
    if (latest != nowMillis) {
      nowMillis = latest;
      eviction.clock().observe(latest);
    }
    return true;
  }

  /**
   * Adds to the locks that are held, between two commands, and says whether all could be had.
   * Taking them out of order cannot deadlock, since each is only tried. The time may move on.
   */
  public boolean tryLockMore(long shards) {
    long missing = shards & ~locked;
    if (missing == 0) {
      return true;
    }
    long held = locked;
    locked = 0;
    boolean gotAll = tryLock(missing, nowMillis);
    locked |= held;
    for (long rest = held; rest != 0; rest &= rest - 1) {
      locks.advanceTo(Long.numberOfTrailingZeros(rest), nowMillis);
    }
    return gotAll;
  }

  /** Waits for the locks, which an event loop must never do. */
  public void lock(long shards, long clockMillis) {
    while (!tryLock(shards, clockMillis)) {
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  public void unlock() {
    try {
      observer.unlocking();
    } finally {
      release();
    }
  }

  /**
   * Like {@link #unlock}, but the locks go only at the next {@link #tryLock} of other shards, or at
   * {@link #releaseKept}, which must come soon. Taking a lock waits for all earlier stores to reach
   * the cache, so a run of small writes to one shard is much quicker under one.
   */
  public void unlockLazily() {
    try {
      observer.unlocking();
    } finally {
      kept = locked;
      locked = 0;
    }
  }

  public void releaseKept() {
    unlockEach(kept);
    kept = 0;
  }

  private void release() {
    unlockEach(locked);
    locked = 0;
  }

  private void unlockEach(long shards) {
    for (long rest = shards; rest != 0; rest &= rest - 1) {
      locks.unlock(Long.numberOfTrailingZeros(rest));
    }
  }

  public long lockedShards() {
    return locked;
  }

  public long nowMillis() {
    return nowMillis;
  }

  /** While this is off, opening a key leaves its access history alone. */
  public void setRecordsAccess(boolean recordsAccess) {
    this.recordsAccess = recordsAccess;
  }

  /** For replaying a log, in which a key lives until the log deletes it. */
  public void setSeesDeadKeys(boolean seesDeadKeys) {
    this.seesDeadKeys = seesDeadKeys;
  }

  /** Whether something with this deadline, which may be none, is dead now. */
  public boolean isPast(long deadlineMillis) {
    return nowMillis > RecordView.orNever(deadlineMillis) && !seesDeadKeys;
  }

  /**
   * Points {@code key} at a name, whose shard must be locked. The name must not change meanwhile.
   */
  public Key open(Key key, int database, Slice name, Intent intent) {
    Shard shard = store.shardOf(name);
    assert (locked & 1L << shard.number()) != 0 : "the key's shard is not locked";
    boolean found =
        (key.find(shard, database, name)
                || (lodgers.isTied(locked) && lodgers.find(key, shard, database, name)))
            && (nowMillis <= key.entry.dueMillis() || survives(key, intent.changes));
    if (found && intent.changes) {
      beforeChange(key);
    }
    if (found && intent.accesses && recordsAccess) {
      recordAccess(key);
    }
    if (intent.counts) {
      counts.hits += found ? 1 : 0;
      counts.misses += found ? 0 : 1;
    }
    return key;
  }

  /**
   * Points {@code key} at a locked shard's one key outside all databases, in which a command can
   * build a result off the heap. It must be deleted or moved from before the shard is unlocked.
   */
  public Key openScratch(Key key, Shard shard) {
    boolean found = key.find(shard, store.databases(), SCRATCH_NAME);
    assert !found;
    return key;
  }

  /**
   * Points {@code key} at a record that a walk or a sample of a locked shard has met, dead or not.
   */
  public Key standOn(Key key, Shard shard, int database, int ref) {
    return key.standOn(shard, database, ref, 0);
  }

  /** The same for the record in a slot of the database's table, which saves finding that again. */
  public Key standIn(Key key, Shard shard, int database, long slot) {
    return key.standOn(shard, database, shard.storage.index.ref(slot), slot);
  }

  /** Whether a key from {@link #standOn} lives. If not, it may be reclaimed on the spot. */
  public boolean isAlive(Key key) {
    return nowMillis <= key.entry.dueMillis() || survives(key, false);
  }

  /** Lets a running snapshot save the key, unless it has. Opening a key to write does this. */
  public void beforeChange(Key key) {
    if (key.entry.parity() != key.shard().parity()) {
      observer.beforeChange(key);
      key.entry.setParity(key.shard().parity());
    }
  }

  /** Removes a key that no command asked to remove. */
  public void remove(Key key, Removal cause) {
    beforeChange(key);
    observer.removing(key, cause);
    key.delete();
    counts.expired += cause == Removal.EXPIRED ? 1 : 0;
    counts.evicted += cause == Removal.EVICTED ? 1 : 0;
  }

  /** Whether the shard may have dead keys or garbage to reclaim. Needs no lock. */
  public boolean needsCare(int shard, long clockMillis) {
    long careAfterMillis = store.agenda.get(shard);
    return careAfterMillis < clockMillis
        && (careAfterMillis == Agenda.GARBAGE || store.removesKeys());
  }

  /** Takes one short step of expiring keys and of freeing garbage in a locked shard. */
  public void reclaim(Shard shard) {
    reapedShard = shard;
    for (int database = 0; database < store.databases() && store.removesKeys(); database++) {
      int table = shard.table(database);
      reapedDatabase = database;
      if (table != 0) {
        shard.storage.reaper.reap(table, nowMillis, shard.storage.resolver, expire);
      }
    }
    collectGarbage(shard);
    shard.reschedule();
  }

  void collectGarbage(Shard shard) {
    counts.freedLater += shard.garbage.collect() ? 1 : 0;
  }

  int lockFailures() {
    return lockFailures;
  }

  int accessForNewKey(Key key) {
    countAccess();
    return eviction.ranking().created(key, nowMillis);
  }

  private void expire(int ref, long slot) {
    due.standOn(reapedShard, reapedDatabase, ref, slot);
    if (isPast(due.deadlineMillis())) {
      remove(due, Removal.EXPIRED);
    } else {
      beforeChange(due);
      due.type().expireMembers(due, false);
    }
  }

  /** Deals with a key that is due: it is dead, or some of its members are. */
  private boolean survives(Key key, boolean aboutToChange) {
    if (seesDeadKeys) {
      return true;
    }
    boolean keyIsDead = isPast(key.deadlineMillis());
    if (!aboutToChange && !store.removesKeys()) {
      if (keyIsDead || !key.type().hasLivingMember(key)) {
        key.entry.forget();
      }
    } else if (keyIsDead) {
      remove(key, Removal.EXPIRED);
    } else {
      beforeChange(key);
      key.type().expireMembers(key, true);
    }
    return key.exists();
  }

  private void recordAccess(Key key) {
    countAccess();
    int before = key.access();
    int after = eviction.ranking().accessed(before, nowMillis);
    if (after != before) { // a line that stays clean need not be written back
      key.setAccess(after);
    }
  }

  private void countAccess() {
    if (--accessesUntilTick <= 0) {
      accessesUntilTick = eviction.tick(store.keys());
    }
  }
}
