package dev.mayfly.engine;

import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;

/** Recounts what a store keeps count of. It visits every key, so it is for tests and soak runs. */
public final class Audit {
  private final Accessor accessor;
  private final Store store;
  private final Key key;
  private long keys;
  private long volatileKeys;
  private long keysWithTimedMembers;

  /** The accessor must hold every lock during each check. */
  public Audit(Accessor accessor) {
    this.accessor = accessor;
    this.store = accessor.store();
    this.key = accessor.newKey();
  }

  /** Throws if a count is wrong, or a key could not be found by its name or by its deadline. */
  public void checkInvariants() {
    for (int number = 0; number < store.shardCount(); number++) {
      Shard shard = store.shard(number);
      long total = 0;
      for (int database = 0; database < store.databases(); database++) {
        checkTable(shard, database);
        total += keys;
      }
      require(total == shard.keys(), "the count of a shard's keys");
    }
  }

  /** Deletes every key one by one, and throws if any memory is then still taken. */
  public void emptyAndCheckForLeaks() {
    for (int number = 0; number < store.shardCount(); number++) {
      Shard shard = store.shard(number);
      for (int database = 0; database <= store.databases(); database++) {
        if (shard.table(database) != 0) {
          shard.garbage.discardDatabase(shard.table(database));
        }
      }
      while (shard.garbageCount() > 0) {
        shard.garbage.collect();
      }
      require(shard.storage.records.pageCount() == 0, "a record has leaked");
      require(shard.storage.blocks.slabs().pageCount() == 0, "a block has leaked");
      shard.clear();
    }
    require(store.pool().usedBytes() == 0, "a page has leaked");
  }

  private void checkTable(Shard shard, int database) {
    keys = 0;
    volatileKeys = 0;
    keysWithTimedMembers = 0;
    Storage storage = shard.storage;
    int table = shard.table(database);
    long cursor = table == 0 ? Walker.END : 0;
    while (cursor < Walker.END) {
      cursor =
          storage.walker.sweep(
              table, cursor, storage.resolver, ref -> checkKey(shard, database, ref));
    }
    require(keys == shard.keys(database), "the count of a table's keys");
    require(volatileKeys == shard.volatileKeys(database), "the count of keys with a deadline");
    require(
        keysWithTimedMembers == shard.keysWithTimedMembers(database),
        "the count of keys with timed members");
  }

  private void checkKey(Shard shard, int database, int ref) {
    Storage storage = shard.storage;
    int table = shard.table(database);
    accessor.standOn(key, shard, database, ref);
    long slot = storage.index.find(table, key.name(), new RecordView(storage));
    long dueMillis = key.entry.dueMillis();
    Shard home = store.shardOf(key.name());
    require(
        home == shard || store.lodgers.all().contains(new Lodgers.Lodger(key.name(), home, shard)),
        "a key is in the wrong shard");
    require(slot != 0 && storage.index.ref(slot) == ref, "a key cannot be found");
    require(storage.index.covers(table, slot, key.name().hash(), dueMillis), "a bound is too late");
    require(store.agenda.get(shard.number()) <= dueMillis, "a shard's agenda is too late");
    keys++;
    keysWithTimedMembers += key.memberDueMillis() == Long.MAX_VALUE ? 0 : 1;
    volatileKeys += key.deadlineMillis() == Key.NO_DEADLINE ? 0 : 1;
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalStateException("The store is inconsistent: " + problem);
    }
  }
}
