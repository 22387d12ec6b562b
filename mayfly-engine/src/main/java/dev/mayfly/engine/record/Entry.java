package dev.mayfly.engine.record;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.memory.Span;
import org.jspecify.annotations.Nullable;

/**
 * A name's place in a table of records: finds, creates, resizes and removes its record, and keeps
 * the index in step. It is reusable, and stays valid while other entries change. Two entries on one
 * record do not see each other's changes.
 */
public final class Entry extends RecordView {
  private static final int DEADLINE_FORMS = NEAR_DEADLINE | FAR_DEADLINE;

  private final Span old = new Span();
  private int table;
  private @Nullable Slice name;
  private long slot;
  private int indexShape;

  /** The last search, which is a hint for the next: a pipeline often names one key throughout. */
  private long lastHash;

  private long lastStamp;
  private long lastSlot;

  public Entry(Storage storage) {
    super(storage);
  }

  /** Looks {@code name} up, and keeps it for {@link #store}. Table 0 is an empty table. */
  public boolean find(Storage storage, int table, Slice name) {
    this.storage = storage;
    this.table = table;
    this.name = name;
    this.indexShape = storage.index.shape();
    this.slot = table == 0 ? 0 : search(name);
    if (slot == 0) {
      ref = 0;
    }
    return slot != 0;
  }

  /** Stands on a record that a walk has met; {@code slot} may be 0 if it is not known. */
  public void standOn(Storage storage, int table, int ref, long slot) {
    this.storage = storage;
    this.table = table;
    this.name = null;
    this.slot = slot;
    this.indexShape = storage.index.shape();
    load(ref);
  }

  public boolean exists() {
    return ref != 0;
  }

  /** Acts as if nothing had been found, and leaves the record where it is. */
  public void forget() {
    ref = 0;
  }

  /** The table that {@link #store} will insert into, for an entry that found none. */
  public void useTable(int table) {
    this.table = table;
  }

  public Slice name() {
    if (name == null) {
      name = readName();
    }
    return name;
  }

  /**
   * Creates the record, or replaces all but its name, access history and parity, and returns the
   * value to fill. An old large value is the caller's to free.
   */
  public Span store(Kind kind, boolean large, int valueLength, long deadlineMillis) {
    int fresh =
        withValueLength(
            kind.code | (large ? LARGE : 0) | deadlineForm(deadlineMillis), valueLength);
    if (ref == 0) {
      create(fresh, deadlineMillis);
    } else {
      relayout(fresh | (shape & (NAME_MASK | PARITY)), 0);
      writeDeadline(deadlineMillis);
      becomesDue(orNever(deadlineMillis));
    }
    return value();
  }

  /** Changes the length and form of the value, keeping its first bytes and both due times. */
  public Span resize(boolean large, int valueLength) {
    reshape(withValueLength(large ? shape | LARGE : shape & ~LARGE, valueLength));
    return value();
  }

  public void setDeadline(long deadlineMillis) {
    int form = deadlineForm(deadlineMillis);
    if (form != 0 && (shape & (form | FAR_DEADLINE)) == 0) {
      reshape((shape & ~DEADLINE_FORMS) | form);
    }
    writeDeadline(deadlineMillis);
    becomesDue(orNever(deadlineMillis));
  }

  public void setMemberDue(long dueMillis) {
    if (dueMillis != HashIndex.NEVER && (shape & TIMED_MEMBERS) == 0) {
      reshape(shape | TIMED_MEMBERS);
    }
    writeMemberDue(dueMillis);
    becomesDue(dueMillis);
  }

  /** Removes the record. A large value is the caller's to free. */
  public void remove() {
    long hash = name().hash();
    storage.index.remove(table, currentSlot(), hash, storage.resolver);
    free();
  }

  private long search(Slice name) {
    long stamp = HashIndex.stamp(table, storage.index.version());
    long hint = name.hash() == lastHash && stamp == lastStamp ? lastSlot : name.hint(stamp);
    lastHash = name.hash();
    lastStamp = stamp;
    lastSlot = storage.index.find(table, name, hint, this);
    return lastSlot;
  }

  private void create(int fresh, long deadlineMillis) {
    Slice name = name();
    int shape = fresh | nameShape(name);
    ref = storage.records.allocate(totalBytes(shape));
    storage.records.open(ref, record);
    setShape(shape);
    writeOwner(table); // in a key, the access history and then the next field overwrite this
    writeDeadline(deadlineMillis);
    writeName(name);
    slot = storage.index.insert(table, name.hash(), ref, orNever(deadlineMillis), storage.resolver);
    indexShape = storage.index.shape();
  }

  private void reshape(int fresh) {
    long deadlineMillis = deadlineMillis();
    long memberDueMillis = memberDueMillis();
    relayout(fresh, Math.min(valueLength(shape), valueLength(fresh)));
    writeDeadline(deadlineMillis);
    writeMemberDue(memberDueMillis);
  }

  /** Keeps the header, the name and the first bytes of the value. The due times are lost. */
  private void relayout(int fresh, int keptValueBytes) {
    if (fresh == shape) {
      return;
    }
    int kept = nameBytes(shape) + keptValueBytes;
    if (!storage.records.suits(ref, totalBytes(fresh))) {
      int moved = storage.records.allocate(totalBytes(fresh));
      storage.index.replace(currentSlot(), moved);
      old.select(record, 0, record.length());
      storage.records.open(moved, record).putLong(0, old.getLong(0));
      record.write(nameOffset(fresh), old, nameOffset(shape), kept);
      storage.records.free(ref);
      ref = moved;
    } else if (nameOffset(fresh) != nameOffset(shape)) {
      record.write(nameOffset(fresh), record, nameOffset(shape), kept);
    }
    setShape(fresh);
  }

  private void becomesDue(long dueMillis) {
    if (dueMillis != HashIndex.NEVER) {
      storage.index.lowerDue(table, currentSlot(), name().hash(), dueMillis);
    }
  }

  private long currentSlot() {
    if (slot == 0 || indexShape != storage.index.shape()) {
      slot = storage.index.slotOf(table, name().hash(), ref);
      indexShape = storage.index.shape();
    }
    return slot;
  }
}
