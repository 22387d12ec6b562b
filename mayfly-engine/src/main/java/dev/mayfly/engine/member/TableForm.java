package dev.mayfly.engine.member;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.engine.index.HashIndex.NEVER;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.Reaper;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.record.Entry;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Members as records in a table of their own, just as keys lie in a database. So the table grows,
 * shrinks and finds its dead members a segment at a time. The table is the head of the key's value.
 *
 * <pre>
 * notes:  | latest deadline ever set (8) | members with a deadline (4) |
 * </pre>
 *
 * The notes show when all members are dead, so that the key can go at once, however large it is.
 */
public final class TableForm implements TimedForm {
  private static final int LATEST_DEADLINE = 0;
  private static final int TIMED_MEMBERS = 8;

  private final Entry entry;
  private final Slice copiedName = new Slice();
  private final Slice copiedValue = new Slice();
  private final Reaper.Action removeDead = this::removeDead;
  private Runnable dying = () -> {};
  private @Nullable Key key;
  private Storage storage;
  private int table;

  /** A walk takes the members of one segment at a time, and a scan all that it asks for. */
  private final RefQueue batch = new RefQueue();

  private long nextBatch;

  TableForm(Storage anyStorage) {
    this.storage = anyStorage;
    this.entry = new Entry(anyStorage);
  }

  void open(Key key) {
    open(key.storage(), key.head());
    this.key = key;
  }

  /** Opens a table without its key. */
  void open(Storage storage, int table) {
    this.key = null;
    this.storage = storage;
    this.table = table;
  }

  /** Opens a new table with the members of {@code source} and room for so many, and returns it. */
  int copy(Form source, Storage to, int room) {
    open(to, to.index.create(Math.max(room, source.size()), to.resolver));
    for (source.rewind(); source.next(); ) {
      find(copiedName.load(source.name()));
      put(copiedName, copiedValue.load(source.value()), source.deadlineMillis());
    }
    return table;
  }

  @Override
  public int size() {
    return storage.index.size(table);
  }

  @Override
  public boolean find(Slice name) {
    return entry.find(storage, table, name);
  }

  @Override
  public boolean put(Slice name, Slice value, long deadlineMillis) {
    boolean large = value.length() > Key.MAX_PACKED_BYTES;
    int oldRope = entry.exists() && entry.isLarge() ? entry.head() : 0;
    long oldDeadline = entry.exists() ? entry.deadlineMillis() : NO_DEADLINE;
    if (large) {
      int rope = storage.ropes.create(value);
      entry.store(Kind.MEMBER, true, Integer.BYTES, deadlineMillis).putInt(0, rope);
    } else {
      entry.store(Kind.MEMBER, false, value.length(), deadlineMillis).write(0, value);
    }
    if (oldRope != 0) {
      storage.ropes.free(oldRope);
    }
    noteDeadline(oldDeadline, deadlineMillis);
    return true;
  }

  @Override
  public boolean setDeadline(long deadlineMillis) {
    long oldDeadline = entry.deadlineMillis();
    entry.setDeadline(deadlineMillis);
    noteDeadline(oldDeadline, deadlineMillis);
    return true;
  }

  @Override
  public void remove() {
    noteDeadline(entry.deadlineMillis(), NO_DEADLINE);
    if (entry.isLarge()) {
      storage.ropes.free(entry.head());
    }
    entry.remove();
  }

  @Override
  public long reap(long nowMillis, Runnable dying) {
    this.dying = dying;
    storage.reaper.reap(table, nowMillis, storage.resolver, removeDead);
    return timedMembers() == 0 ? NEVER : storage.index.earliestDue(table);
  }

  /** Whether some member has no deadline. */
  public boolean hasLastingMember() {
    return timedMembers() < size();
  }

  /** No member has a later deadline than this. */
  public long latestDeadlineMillis() {
    return storage.blocks.getLong(storage.index.notes(table), LATEST_DEADLINE);
  }

  @Override
  public void rewind() {
    batch.clear();
    nextBatch = 0;
  }

  /**
   * Starts a walk of about {@code wanted} members, and returns the cursor of the following ones.
   */
  long startScan(long cursor, long wanted) {
    nextBatch = Walker.END;
    return batch.scan(storage, table, cursor, wanted, storage.resolver);
  }

  @Override
  public boolean next() {
    int ref;
    while ((ref = batch.next()) == 0) {
      if (nextBatch == Walker.END) {
        return false;
      }
      nextBatch = batch.gather(storage, table, nextBatch);
    }
    entry.standOn(storage, table, ref, 0);
    return true;
  }

  @Override
  public int seekRandom(RandomGenerator random) {
    long slot = storage.walker.randomSlot(table, random);
    entry.standOn(storage, table, storage.index.ref(slot), slot);
    return entry.ref();
  }

  @Override
  public Bytes name() {
    return entry.storedName();
  }

  @Override
  public Bytes value() {
    return entry.bytes();
  }

  @Override
  public long deadlineMillis() {
    return entry.deadlineMillis();
  }

  /** The memory of the current member. */
  long memberFootprint() {
    return entry.footprint() + (entry.isLarge() ? storage.ropes.footprint(entry.head()) : 0);
  }

  private void noteDeadline(long fromMillis, long toMillis) {
    if (fromMillis == toMillis) {
      return;
    }
    int notes = storage.index.notes(table);
    int change = (fromMillis == NO_DEADLINE ? 1 : 0) - (toMillis == NO_DEADLINE ? 1 : 0);
    int timed = storage.blocks.getInt(notes, TIMED_MEMBERS) + change;
    storage.blocks.putInt(notes, TIMED_MEMBERS, timed);
    storage.blocks.putLong(notes, LATEST_DEADLINE, Math.max(latestDeadlineMillis(), toMillis));
    long dueMillis = RecordView.orNever(toMillis);
    if (key != null && (timed == 0 || dueMillis < key.memberDueMillis())) {
      key.setMemberDue(dueMillis);
    }
  }

  private int timedMembers() {
    return storage.blocks.getInt(storage.index.notes(table), TIMED_MEMBERS);
  }

  private void removeDead(int ref, long slot) {
    entry.standOn(storage, table, ref, slot);
    dying.run();
    remove();
  }
}
