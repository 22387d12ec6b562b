package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.evict.Eviction;
import dev.mayfly.engine.memory.PagePool;
import dev.mayfly.engine.memory.SystemMemory;
import dev.mayfly.engine.record.Storage;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The keyspace: numbered databases, spread by the hash of each key over up to 64 shards. A set of
 * shards is a long with a bit for each. Threads work on it through an {@link Accessor} each.
 */
public final class Store implements AutoCloseable {
  public static final int MAX_SHARDS = Long.SIZE;

  final Agenda agenda;
  final ShardLocks locks;
  final Lodgers lodgers = new Lodgers(this);
  private final PagePool pool;
  private final Shard[] shards;
  private final int databases;
  private final Eviction eviction = new Eviction();
  private volatile boolean removesKeys = true;
  private volatile boolean paused;
  private volatile @Nullable Protections protections;

  /**
   * Creates an empty store.
   *
   * @param shardCount a power of two
   * @param alarm told, under its lock, the number of a shard that needs its {@link Caretaker}
   *     sooner than that last said
   */
  public Store(int shardCount, int databases, SystemMemory memory, IntConsumer alarm) {
    if (Integer.bitCount(shardCount) != 1 || shardCount > MAX_SHARDS) {
      throw new IllegalArgumentException("Not a possible number of shards: " + shardCount);
    }
    this.pool = new PagePool(memory);
    this.databases = databases;
    this.agenda = new Agenda(shardCount, alarm);
    this.locks = new ShardLocks(shardCount);
    this.shards = new Shard[shardCount];
    for (int number = 0; number < shardCount; number++) {
      shards[number] = new Shard(number, new Storage(pool), databases, agenda);
    }
  }

  public int databases() {
    return databases;
  }

  public int shardCount() {
    return shards.length;
  }

  public Shard shard(int number) {
    return shards[number];
  }

  /** The home of a name, where its key is unless it is one of the {@link Lodgers}. */
  public Shard shardOf(Slice name) {
    return shards[(int) name.hash() & (shards.length - 1)];
  }

  /** The shards to lock before opening a key: its own, and any that removing it would need. */
  public long shardBit(Slice name) {
    Protections current = protections;
    long own = 1L << ((int) name.hash() & (shards.length - 1));
    return current == null ? own : own | current.shardsToRemove(name);
  }

  /** The shards to lock before expiring or evicting any keys of one. */
  public long shardsToRemoveFrom(int shard) {
    Protections current = protections;
    return 1L << shard | (current == null ? 0 : current.shardsToRemoveAny());
  }

  public @Nullable Protections protections() {
    return protections;
  }

  public void setProtections(@Nullable Protections protections) {
    this.protections = protections;
  }

  public long allShards() {
    return -1L >>> (Long.SIZE - shards.length);
  }

  public PagePool pool() {
    return pool;
  }

  public Eviction eviction() {
    return eviction;
  }

  /** An estimate, unless all shards are locked. */
  public long keys() {
    long total = 0;
    for (Shard shard : shards) {
      total += shard.keys();
    }
    return total;
  }

  /** How long the most overdue shard has waited for its dead keys to be reclaimed. */
  public long expiryLagMillis(long nowMillis) {
    long lag = 0;
    for (int number = 0; number < shards.length; number++) {
      long dueMillis = agenda.get(number);
      lag = dueMillis == Agenda.GARBAGE ? lag : Math.max(lag, nowMillis - 1 - dueMillis);
    }
    return lag;
  }

  public boolean removesKeys() {
    return removesKeys && !paused;
  }

  /** While this is off, dead keys are hidden but kept, and nothing is evicted. */
  public void setRemovesKeys(boolean removesKeys) {
    this.removesKeys = removesKeys;
  }

  /** A pause stops the removal of keys too, whatever {@link #setRemovesKeys} said. */
  public void setPaused(boolean paused) {
    this.paused = paused;
  }

  /** Returns all memory. No thread may use the store afterwards, not even to prefetch. */
  @Override
  public void close() {
    pool.close();
  }
}
