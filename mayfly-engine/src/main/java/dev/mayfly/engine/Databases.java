package dev.mayfly.engine;

import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.record.Storage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;

/**
 * Work on whole databases. The accessor must hold every lock. A visitor is given only living keys,
 * through one reused handle, and must not add keys.
 */
public final class Databases {
  private static final int SHARD_BITS = Integer.numberOfTrailingZeros(Store.MAX_SHARDS);

  /** A sparse table could otherwise make one call of {@link #scan} walk all of it. */
  private static final int BUCKETS_PER_WANTED_KEY = 10;

  /** Bounds the work of {@link #randomKey} when nearly all keys are dead. */
  private static final int RANDOM_TRIES = 1000;

  private final Accessor accessor;
  private final Store store;
  private final Key visited;
  private long met;

  public Databases(Accessor accessor) {
    this.accessor = accessor;
    this.store = accessor.store();
    this.visited = accessor.newKey();
  }

  /** Counts dead keys that have not been reclaimed yet. */
  public long size(int database) {
    return sum(shard -> shard.keys(database));
  }

  public long sum(ToLongFunction<Shard> figure) {
    long total = 0;
    for (int number = 0; number < store.shardCount(); number++) {
      total += figure.applyAsLong(store.shard(number));
    }
    return total;
  }

  public void forEach(int database, Consumer<Key> visitor) {
    forEachShard(
        shard -> {
          if (shard.table(database) != 0) {
            Storage storage = shard.storage;
            storage.walker.forEach(
                shard.table(database), storage.resolver, living(shard, database, visitor));
          }
        });
  }

  /**
   * Visits about {@code count} keys and returns the next cursor, 0 at the start and the end. A key
   * that exists throughout is visited exactly once. Cursors stay below 2^53.
   */
  public long scan(int database, long cursor, long count, Consumer<Key> visitor) {
    long position = cursor >>> SHARD_BITS;
    long buckets = 0;
    met = 0;
    for (int number = (int) cursor & (Store.MAX_SHARDS - 1);
        number < store.shardCount();
        number++) {
      Shard shard = store.shard(number);
      // A name keeps its place in the order wherever its key lies, or a RENAME could hide it.
      boolean tied = store.lodgers.isTied(1L << number);
      IntConsumer living = living(shard, database, tied ? atHome(visitor) : visitor);
      while (position < Walker.END && shard.keys(database) > 0) {
        if (met >= count || buckets++ / BUCKETS_PER_WANTED_KEY >= count) {
          return position << SHARD_BITS | number;
        }
        long from = position;
        position =
            shard.storage.walker.scan(
                shard.table(database), position, count - met, shard.storage.resolver, living);
        visitLodgers(shard, database, from, position, visitor);
      }
      visitLodgers(shard, database, position, Walker.END, visitor);
      position = 0;
    }
    return 0;
  }

  /** Points {@code key} at a random living key, and says whether there is one. */
  public boolean randomKey(int database, Key key) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    for (int tries = 0; tries < RANDOM_TRIES || store.removesKeys(); tries++) {
      long size = size(database);
      if (size == 0) {
        return false;
      }
      int number = 0;
      for (long rank = random.nextLong(size);
          rank >= store.shard(number).keys(database);
          number++) {
        rank -= store.shard(number).keys(database);
      }
      Shard shard = store.shard(number);
      long slot = shard.storage.walker.randomSlot(shard.table(database), random);
      if (accessor.isAlive(key.standOn(shard, database, shard.storage.index.ref(slot), slot))) {
        return true;
      }
    }
    return false;
  }

  /** Empties a database at once; its memory may take a little longer. */
  public void flush(int database) {
    forEachShard(shard -> shard.dropDatabase(database));
  }

  public void flushAll() {
    forEachShard(Shard::clear);
  }

  /** Frees all garbage now, however long that takes. */
  public void collectGarbage() {
    forEachShard(
        shard -> {
          while (shard.garbageCount() > 0) {
            accessor.collectGarbage(shard);
          }
        });
  }

  public void swap(int first, int second) {
    forEachShard(shard -> shard.swapDatabases(first, second));
  }

  private Consumer<Key> atHome(Consumer<Key> visitor) {
    return key -> {
      if (store.shardOf(key.name()) == key.shard()) {
        visitor.accept(key);
      }
    };
  }

  private void visitLodgers(Shard home, int database, long from, long to, Consumer<Key> visitor) {
    if (!store.lodgers.isTied(1L << home.number())) {
      return;
    }
    for (Lodgers.Lodger lodger : store.lodgers.all()) {
      long position = Walker.positionOf(lodger.name().hash());
      if (lodger.home() == home
          && position >= from
          && position < to
          && visited.find(lodger.host(), database, lodger.name())
          && accessor.isAlive(visited)) {
        visitor.accept(visited);
      }
    }
  }

  private IntConsumer living(Shard shard, int database, Consumer<Key> visitor) {
    return ref -> {
      met++;
      if (accessor.isAlive(visited.standOn(shard, database, ref, 0))) {
        visitor.accept(visited);
      }
    };
  }

  private void forEachShard(Consumer<Shard> action) {
    assert accessor.lockedShards() == store.allShards();
    for (int number = 0; number < store.shardCount(); number++) {
      action.accept(store.shard(number));
    }
  }
}
