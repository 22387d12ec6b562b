package dev.mayfly.engine;

import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.memory.Slabs;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;
import java.util.Arrays;

/**
 * One slice of the keyspace: a table for each database, in memory of its own, under one lock.
 * Counts may be read without the lock, as estimates.
 */
public final class Shard {

  public final Storage storage;
  public final Gleaner gleaner = new Gleaner(this);
  final Garbage garbage;

  private final int number;
  private final Agenda agenda;
  private final RecordView moving;
  private final Slabs.Mover mover = this::recordMoved;
  private final int[] tables;
  private final Census census;
  private long careAfterMillis = HashIndex.NEVER;
  private boolean parity;

  Shard(int number, Storage storage, int databases, Agenda agenda) {
    this.number = number;
    this.storage = storage;
    this.agenda = agenda;
    this.garbage = new Garbage(storage);
    this.moving = new RecordView(storage);
    // The extra place is for the key of Accessor.openScratch.
    this.tables = new int[databases + 1];
    this.census = new Census(databases + 1);
  }

  public int number() {
    return number;
  }

  /** The table of a database, or 0 if it has none. */
  public int table(int database) {
    return tables[database];
  }

  public long keys() {
    return census.keys();
  }

  public long keys(int database) {
    return tables[database] == 0 ? 0 : storage.index.size(tables[database]);
  }

  /** How many keys have a deadline. */
  public long volatileKeys(int database) {
    return census.volatileKeys(database);
  }

  public long volatileKeys() {
    return census.volatileKeys();
  }

  public long deadlineSumSeconds(int database) {
    return census.deadlineSumSeconds(database);
  }

  /** How many keys have a member with a deadline. */
  public long keysWithTimedMembers(int database) {
    return census.keysWithTimedMembers(database);
  }

  /** Large values and databases that are still being freed. */
  public int garbageCount() {
    return garbage.size();
  }

  /** The parity of every key, but for those that a running snapshot has yet to save. */
  public boolean parity() {
    return parity;
  }

  /** Starts a snapshot: every key now counts as unsaved. */
  public void flipParity() {
    parity = !parity;
  }

  /** Frees a page by moving records or blocks, if either has {@code minPages} of holes. */
  public boolean compact(int minPages) {
    // A table that is half dismantled cannot follow its records.
    return (garbage.size() == 0
            && storage.records.recoverablePages() >= minPages
            && storage.records.compact(mover))
        || (storage.blocks.slabs().recoverablePages() >= minPages && storage.blocks.compact());
  }

  /** Sizes a database that has no table yet for about so many keys. It only saves time. */
  public void expectKeys(int database, int keys) {
    if (tables[database] == 0) {
      tables[database] = storage.index.create(keys, storage.resolver);
      storage.index.forgetSlots();
    }
  }

  /** Gives back the room of keys that were expected and did not come. */
  public void trimTables() {
    for (int table : tables) {
      if (table != 0) {
        storage.index.trim(table, storage.resolver);
      }
    }
  }

  int tableToFill(int database) {
    if (tables[database] == 0) {
      tables[database] = storage.index.create();
      storage.index.forgetSlots();
    }
    return tables[database];
  }

  void countKeys(int change) {
    census.countKeys(change);
  }

  void deadlineChanged(int database, long fromMillis, long toMillis) {
    if (fromMillis != toMillis) {
      census.deadlineChanged(database, fromMillis, toMillis);
      needsCareAfter(RecordView.orNever(toMillis));
    }
  }

  void memberDueChanged(int database, long fromMillis, long toMillis) {
    if (fromMillis != toMillis) {
      census.memberDueChanged(database, fromMillis, toMillis);
      needsCareAfter(toMillis);
    }
  }

  void needsCareAfter(long millis) {
    if (millis < careAfterMillis) {
      careAfterMillis = millis;
      agenda.bringForward(number, millis);
    }
  }

  /** Notes when the next key is due, now that those before it are gone. */
  void reschedule() {
    long earliest = garbage.size() > 0 ? Agenda.GARBAGE : HashIndex.NEVER;
    // The scratch table is left out: nothing reaps it, so a bound left there would be due for ever.
    for (int database = 0; database < tables.length - 1; database++) {
      int table = tables[database];
      earliest = table == 0 ? earliest : Math.min(earliest, storage.index.earliestDue(table));
    }
    careAfterMillis = earliest;
    agenda.set(number, earliest);
  }

  void discardValue(RecordView record) {
    if (record.isLarge() && !garbage.discardValue(record.kind(), record.head())) {
      needsCareAfter(Agenda.GARBAGE);
    }
  }

  void dropDatabase(int database) {
    if (keys(database) == keys()) {
      clear();
    } else if (tables[database] != 0) {
      census.dropDatabase(database, keys(database));
      garbage.discardDatabase(tables[database]);
      storage.index.forgetSlots();
      tables[database] = 0;
      needsCareAfter(Agenda.GARBAGE);
    }
  }

  void clear() {
    Arrays.fill(tables, 0);
    census.clear();
    garbage.forget();
    storage.clear();
    reschedule();
  }

  void swapDatabases(int first, int second) {
    gleaner.met();
    int table = tables[first];
    tables[first] = tables[second];
    tables[second] = table;
    storage.index.forgetSlots();
    census.swapDatabases(first, second);
  }

  private void recordMoved(int from, int to) {
    long hash = moving.hashOf(to);
    long slot = 0;
    if (moving.kind() == Kind.MEMBER) {
      slot = storage.index.slotOf(moving.owner(), hash, from);
    }
    for (int database = 0; slot == 0; database++) {
      slot = tables[database] == 0 ? 0 : storage.index.slotOf(tables[database], hash, from);
    }
    storage.index.replace(slot, to);
  }
}
