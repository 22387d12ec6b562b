package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Entry;
import java.util.List;
import java.util.stream.Stream;

/**
 * The few names whose keys may lie outside their home shard, the one that their hash gives.
 *
 * <p>A shard's memory is its own, so moving a value to another means copying it, which for a huge
 * one takes seconds. A renamed key stays where its value is instead. Its home and its host are then
 * tied: whoever locks one gets both, so no code that chooses locks by name need know. A lookup
 * tries the hosts after it has missed at home.
 *
 * <p>Ties cost every command on those shards more locks, so they are few, and end with the key. A
 * shard's ties change only under its lock, and any thread may read them.
 */
final class Lodgers {
  /** A smaller value is copied, in some tens of milliseconds at most. */
  private static final long MIN_BYTES = 1 << 20;

  private static final int MAX_LODGERS = 32;
  private static final int MAX_TIED_TOGETHER = 4;

  /** It stands for that name in every database, so that SWAPDB need not know either. */
  record Lodger(Slice name, Shard home, Shard host) {
    long shards() {
      return 1L << home.number() | 1L << host.number();
    }
  }

  private final Store store;
  private volatile List<Lodger> all = List.of();
  private volatile long tied;

  Lodgers(Store store) {
    this.store = store;
  }

  List<Lodger> all() {
    return all;
  }

  boolean isTied(long shards) {
    return (tied & shards) != 0;
  }

  /** These shards and all that are tied to them, however indirectly. */
  long withTies(long shards) {
    List<Lodger> lodgers = all;
    long before;
    long group = shards;
    do {
      before = group;
      for (int i = 0; i < lodgers.size(); i++) {
        long pair = lodgers.get(i).shards();
        group |= (group & pair) == 0 ? 0 : pair;
      }
    } while (group != before);
    return group;
  }

  /** Looks for a key that is not at home. If it is nowhere, the handle ends up at home again. */
  boolean find(Key key, Shard home, int database, Slice name) {
    List<Lodger> lodgers = all;
    for (int i = 0; i < lodgers.size(); i++) {
      Lodger lodger = lodgers.get(i);
      if (lodger.name.hash() == name.hash() && lodger.name.equals(name)) {
        if (key.find(lodger.host, database, lodger.name)) {
          return true;
        }
        key.find(home, database, name);
      }
    }
    return false;
  }

  /**
   * Points a missing key at the shard of a large value that it is about to take over, or at its
   * home if the value has to be copied.
   */
  void place(Key key, Key source) {
    Shard home = store.shardOf(key.name());
    boolean lodges =
        source.shard() != home
            && source.footprint() >= MIN_BYTES
            && admit(new Lodger(key.name().copy(), home, source.shard()), key.accessor());
    key.find(lodges ? source.shard() : home, key.database(), key.name());
  }

  /** Drops the names that no longer have a key in their host, as far as these locks cover them. */
  void dropVacant(long lockedShards) {
    if (isTied(lockedShards)) {
      synchronized (this) {
        publish(all.stream().filter(it -> (it.shards() & lockedShards) == 0 || isIn(it)).toList());
      }
    }
  }

  private synchronized boolean admit(Lodger lodger, Accessor accessor) {
    dropVacant(accessor.lockedShards());
    if (all.contains(lodger)) {
      return true;
    }
    if (all.size() == MAX_LODGERS || Long.bitCount(withTies(lodger.shards())) > MAX_TIED_TOGETHER) {
      return false;
    }
    publish(Stream.concat(all.stream(), Stream.of(lodger)).toList());
    return true;
  }

  private void publish(List<Lodger> lodgers) {
    all = lodgers;
    tied = lodgers.stream().mapToLong(Lodger::shards).reduce(0, (a, b) -> a | b);
  }

  private boolean isIn(Lodger lodger) {
    Entry entry = new Entry(lodger.host.storage);
    for (int database = 0; database < store.databases(); database++) {
      if (entry.find(lodger.host.storage, lodger.host.table(database), lodger.name)) {
        return true;
      }
    }
    return false;
  }
}
