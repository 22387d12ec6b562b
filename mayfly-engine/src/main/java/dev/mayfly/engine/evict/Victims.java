package dev.mayfly.engine.evict;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Observer.Removal;
import dev.mayfly.engine.Protections;
import dev.mayfly.engine.Shard;
import dev.mayfly.engine.Store;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Storage;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Chooses and evicts keys, in rounds. A round samples all shards in proportion to their keys, and
 * evicts the coldest of the whole sample. That ranks better than the best of a few for each key,
 * and the sample's cache misses overlap.
 */
final class Victims {
  enum Outcome {
    /** Keys were evicted, or there are some to find. */
    TRIED,
    NONE_LEFT,
    BLOCKED
  }

  private static final int MAX_CANDIDATES = 512;
  private static final int MIN_CANDIDATES = 64;
  private static final int INDEX_BITS = 12;
  private static final int CAPACITY = 1 << INDEX_BITS;

  /** Shuffles the order of equally cold candidates, or whole runs of buckets would be emptied. */
  private static final int SCATTER = 2531;

  /** The inverse of {@link #SCATTER}, modulo the capacity. */
  private static final int GATHER = 971;

  /**
   * Candidates taken from one place. Keys that are neighbours by hash have nothing else in common.
   */
  private static final int RUN = 48;

  /** Segments that one shard is gleaned for in a turn: well under a millisecond's work. */
  private static final int GLEANING_STEPS = 4;

  private final Accessor accessor;
  private final Store store;
  private final Eviction eviction;
  private final Key key;
  private final Toucher toucher = new Toucher();
  private final long[] run = new long[RUN + Walker.SAMPLE_EXCESS];
  private final int[] indexShapes;

  // Only a server that evicts pays for these.
  private long[] ranks = {};
  private long[] slots = {};
  private int[] refs = {};
  private int[] places = {};
  private int count;
  private long gleanedBytes;
  private long surveyedBytes;

  Victims(Accessor accessor) {
    this.accessor = accessor;
    this.store = accessor.store();
    this.eviction = store.eviction();
    this.key = accessor.newKey();
    this.indexShapes = new int[store.shardCount()];
  }

  /** Evicts keys of about {@code wantedBytes} in all, and at least one if it finds any. */
  Outcome evict(long wantedBytes, long clockMillis) {
    if (ranks.length == 0) {
      ranks = new long[CAPACITY];
      slots = new long[CAPACITY];
      refs = new int[CAPACITY];
      places = new int[CAPACITY];
    }
    long freed = 0;
    long freedInRound;
    do {
      long eligible = 0;
      for (int number = 0; number < store.shardCount(); number++) {
        eligible += eligibleKeys(store.shard(number));
      }
      if (eligible <= 0) {
        return freed > 0 ? Outcome.TRIED : Outcome.NONE_LEFT;
      }
      long keyBytes = Math.max(1, store.pool().usedBytes() / Math.max(1, store.keys()));
      int wanted =
          Math.clamp(
              (wantedBytes - freed) / keyBytes * eviction.samples(),
              MIN_CANDIDATES,
              MAX_CANDIDATES);
      if (!sample((double) wanted / eligible, clockMillis)) {
        return Outcome.BLOCKED;
      }
      if (count == 0 && store.protections() != null) {
        return glean(wantedBytes - freed, clockMillis);
      }
      try {
        freedInRound = evictColdest(wantedBytes - freed, clockMillis);
      } finally {
        accessor.releaseKept();
      }
      freed += freedInRound;
    } while (freed < wantedBytes && freedInRound > 0);
    return Outcome.TRIED;
  }

  /** Evicts whatever it meets: the victims are too rare for a choice among them to matter. */
  private Outcome glean(long wantedBytes, long clockMillis) {
    gleanedBytes = 0;
    Runnable visitor = () -> gleanKey(wantedBytes);
    for (int number = 0; number < store.shardCount() && gleanedBytes < wantedBytes; number++) {
      Shard shard = store.shard(number);
      if (!accessor.tryLock(store.shardsToRemoveFrom(number), clockMillis)) {
        return Outcome.BLOCKED;
      }
      try {
        for (int step = 0; step < GLEANING_STEPS && eligibleKeys(shard) > 0; step++) {
          shard.gleaner.step(key, visitor);
        }
      } finally {
        accessor.unlock();
      }
    }
    return Outcome.TRIED;
  }

  private void gleanKey(long wantedBytes) {
    if (mayEvict(key)) {
      key.shard().gleaner.met();
      gleanedBytes += gleanedBytes < wantedBytes ? remove(key) : 0;
    }
  }

  /**
   * Walks the keys until it has met {@code wantedBytes} that could be freed, or has met them all.
   */
  Evictor.Room survey(long wantedBytes, long clockMillis) {
    surveyedBytes = 0;
    for (int number = 0; number < store.shardCount() && surveyedBytes < wantedBytes; number++) {
      if (!accessor.tryLock(1L << number, clockMillis)) {
        return Evictor.Room.LATER;
      }
      try {
        Shard shard = store.shard(number);
        Storage storage = shard.storage;
        surveyedBytes +=
            shard.garbageCount() > 0
                ? wantedBytes
                : storage.records.holeBytes() + storage.blocks.slabs().holeBytes();
        for (int database = 0;
            database < store.databases() && eligibleKeys(shard) > 0;
            database++) {
          surveyTable(shard, database, wantedBytes);
        }
      } finally {
        accessor.unlock();
      }
    }
    return surveyedBytes >= wantedBytes ? Evictor.Room.READY : Evictor.Room.REFUSED;
  }

  private void surveyTable(Shard shard, int database, long wantedBytes) {
    int table = shard.table(database);
    for (long cursor = 0; table != 0 && cursor < Walker.END && surveyedBytes < wantedBytes; ) {
      cursor =
          shard.storage.walker.sweep(
              table,
              cursor,
              shard.storage.resolver,
              ref ->
                  surveyedBytes +=
                      mayEvict(accessor.standOn(key, shard, database, ref)) ? key.footprint() : 0);
    }
  }

  private long eligibleKeys(Shard shard) {
    if (shard.gleaner.isBare(store)) {
      return 0;
    }
    return eviction.policy().volatileOnly() ? shard.volatileKeys() : shard.keys();
  }

  private boolean sample(double share, long clockMillis) {
    count = 0;
    for (int number = 0; number < store.shardCount(); number++) {
      if (!accessor.tryLock(1L << number, clockMillis)) {
        return false;
      }
      try {
        Shard shard = store.shard(number);
        for (int database = 0; database < store.databases(); database++) {
          if (shard.table(database) != 0 && eligibleKeys(shard) > 0) {
            sampleTable(shard, database, share);
          }
        }
        indexShapes[number] = shard.storage.index.shape();
      } finally {
        accessor.unlock();
      }
    }
    return true;
  }

  private void sampleTable(Shard shard, int database, double share) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    Storage storage = shard.storage;
    int table = shard.table(database);
    boolean volatileOnly = eviction.policy().volatileOnly();
    long eligible = volatileOnly ? shard.volatileKeys(database) : shard.keys(database);
    // Rounding by chance gives a table of few keys its fair share of turns.
    int wanted = (int) Math.min(eligible, (long) (eligible * share + random.nextDouble()));
    while (wanted > 0 && count + run.length <= CAPACITY) {
      int taken = storage.walker.sample(table, random, volatileOnly, Math.min(wanted, RUN), run, 0);
      for (int i = 0; i < taken; i++) {
        storage.resolver.prefetch(storage.index.ref(run[i]), toucher);
      }
      toucher.touch();
      int before = count;
      for (int i = 0; i < taken; i++) {
        consider(shard, database, run[i]);
      }
      if (taken > 0 && count == before && volatileOnly) {
        forgetStaleBounds(shard, table);
        return;
      }
      wanted -= Math.max(1, count - before);
    }
  }

  /** Evicted keys leave bounds behind, which would lead every later sample to the same place. */
  private void forgetStaleBounds(Shard shard, int table) {
    int shape = shard.storage.index.shape();
    shard.storage.reaper.tighten(table, key.name().hash(), shard.storage.resolver);
    while (shape != shard.storage.index.shape()
        && count > 0
        && shardAt(count - 1) == shard.number()) {
      count--;
    }
  }

  private void consider(Shard shard, int database, long slot) {
    int ref = shard.storage.index.ref(slot);
    if (mayEvict(accessor.standOn(key, shard, database, ref))) {
      ranks[count] =
          (eviction.ranking().coldness(key, accessor.nowMillis()) << INDEX_BITS)
              | ((count * SCATTER) & (CAPACITY - 1));
      slots[count] = slot;
      refs[count] = ref;
      places[count++] = database * Store.MAX_SHARDS + shard.number();
    }
  }

  private boolean mayEvict(Key key) {
    Protections protections = store.protections();
    return (!eviction.policy().volatileOnly() || key.deadlineMillis() != Key.NO_DEADLINE)
        && (protections == null || !protections.spares(key.name()));
  }

  private long evictColdest(long wantedBytes, long clockMillis) {
    Arrays.sort(ranks, 0, count);
    int spared = count - Math.max(1, count / eviction.samples());
    long freed = 0;
    for (int rank = count - 1; rank >= Math.max(0, spared) && freed < wantedBytes; rank--) {
      int candidate = ((int) ranks[rank] * GATHER) & (CAPACITY - 1);
      if (!accessor.tryLock(store.shardsToRemoveFrom(shardAt(candidate)), clockMillis)) {
        break;
      }
      try {
        freed += evict(candidate);
      } finally {
        accessor.unlockLazily();
      }
    }
    return freed;
  }

  /** The shard was unlocked since the sample, so the candidate may be gone or somewhere else. */
  private long evict(int candidate) {
    Shard shard = store.shard(shardAt(candidate));
    if (shard.storage.index.shape() != indexShapes[shard.number()]
        || shard.storage.index.ref(slots[candidate]) != refs[candidate]
        || !mayEvict(
            accessor.standIn(key, shard, places[candidate] / Store.MAX_SHARDS, slots[candidate]))) {
      return 0;
    }
    return remove(key);
  }

  private long remove(Key key) {
    long bytes = key.footprint();
    accessor.remove(key, accessor.isPast(key.deadlineMillis()) ? Removal.EXPIRED : Removal.EVICTED);
    return bytes;
  }

  private int shardAt(int candidate) {
    return places[candidate] % Store.MAX_SHARDS;
  }
}
