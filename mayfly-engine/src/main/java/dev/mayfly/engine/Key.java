package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.record.Entry;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;

/**
 * A reusable handle on one key, present or not, opened by an {@link Accessor} and valid while the
 * shard stays locked. Only a key that was opened for writing may be changed, and through one handle
 * at a time.
 *
 * <p>A value is either packed, up to {@link #MAX_PACKED_BYTES} in the key's own record, or large: a
 * structure of blocks under a head, which its {@link ValueType} knows.
 */
public final class Key {
  public static final long NO_DEADLINE = RecordView.NO_DEADLINE;
  public static final int MAX_PACKED_BYTES = RecordView.MAX_INLINE_VALUE;

  /** What a key's place in the index costs on average. */
  private static final int INDEX_BYTES = 9;

  final Entry entry;
  private final Accessor accessor;
  private Shard shard;
  private int database;
  private boolean created;

  Key(Accessor accessor, Shard anyShard) {
    this.accessor = accessor;
    this.shard = anyShard;
    this.entry = new Entry(anyShard.storage);
  }

  boolean find(Shard shard, int database, Slice name) {
    this.shard = shard;
    this.database = database;
    this.created = false;
    return entry.find(shard.storage, shard.table(database), name);
  }

  Key standOn(Shard shard, int database, int ref, long slot) {
    this.shard = shard;
    this.database = database;
    entry.standOn(shard.storage, shard.table(database), ref, slot);
    return this;
  }

  public Accessor accessor() {
    return accessor;
  }

  public Shard shard() {
    return shard;
  }

  public Storage storage() {
    return entry.storage();
  }

  public int database() {
    return database;
  }

  public Slice name() {
    return entry.name();
  }

  public boolean exists() {
    return entry.exists();
  }

  /** Whether the key was created through this handle since that was last asked. */
  public boolean takeCreated() {
    boolean was = created;
    created = false;
    return was;
  }

  public Kind kind() {
    return entry.kind();
  }

  public boolean isLarge() {
    return entry.isLarge();
  }

  /** The packed value. The span is reused, and valid until the key next changes. */
  public Span value() {
    return entry.value();
  }

  /** The head of the large value. */
  public int head() {
    return entry.head();
  }

  /** The value of a string. */
  public Bytes bytes() {
    return entry.bytes();
  }

  /** The last millisecond of the key's life; {@link #NO_DEADLINE} also if there is no key. */
  public long deadlineMillis() {
    return exists() ? entry.deadlineMillis() : NO_DEADLINE;
  }

  public void setDeadline(long deadlineMillis) {
    shard.deadlineChanged(database, entry.deadlineMillis(), deadlineMillis);
    entry.setDeadline(deadlineMillis);
    shard.gleaner.written(this, deadlineMillis);
  }

  /** No member of the value dies before this; {@code Long.MAX_VALUE} if none has a deadline. */
  public long memberDueMillis() {
    return entry.memberDueMillis();
  }

  public void setMemberDue(long dueMillis) {
    long before = entry.memberDueMillis();
    entry.setMemberDue(dueMillis);
    shard.memberDueChanged(database, before, dueMillis);
  }

  /** Creates the key or replaces its value, and returns the packed value to fill. */
  public Span store(Kind kind, int length, long deadlineMillis) {
    return put(kind, false, length, deadlineMillis);
  }

  /** Creates the key or replaces its value with a large one, which it now owns. */
  public void storeLarge(Kind kind, int head, long deadlineMillis) {
    put(kind, true, Integer.BYTES, deadlineMillis).putInt(0, head);
  }

  /** Changes the length of the packed value, keeping the bytes that fit and the due times. */
  public Span resize(int length) {
    return entry.resize(false, length);
  }

  /** Gives the value a new large form, keeping the due times. Nothing is freed. */
  public void setHead(int head) {
    entry.resize(true, Integer.BYTES).putInt(0, head);
  }

  /** Removes the key, which must exist. A large value is freed in the background. */
  public void delete() {
    shard.deadlineChanged(database, entry.deadlineMillis(), NO_DEADLINE);
    discardValue();
    entry.remove();
    shard.countKeys(-1);
  }

  /** Takes a copy of another key's value and due times. */
  public void copyFrom(Key source) {
    adopt(
        source,
        source.isLarge() ? source.type().copy(source.storage(), source.head(), storage()) : 0);
  }

  /** Takes over another key's value, due times and access history, and deletes that key. */
  public void moveFrom(Key source) {
    if (source.isLarge() && source.shard != shard && !exists()) {
      accessor.store().lodgers.place(this, source);
    }
    if (source.isLarge() && source.shard == shard) {
      adopt(source, source.head());
      source.resize(0);
    } else {
      copyFrom(source);
    }
    setAccess(source.access());
    source.delete();
  }

  /** The 24 bits in which the eviction policy keeps the key's history. */
  public int access() {
    return entry.access();
  }

  public void setAccess(int access) {
    entry.setAccess(access);
  }

  public String encoding() {
    return type().encoding(this);
  }

  /** The memory that the key and its value take. */
  public long footprint() {
    return INDEX_BYTES + entry.footprint() + (isLarge() ? type().footprint(storage(), head()) : 0);
  }

  ValueType type() {
    return ValueTypes.of(kind());
  }

  private void adopt(Key source, int head) {
    if (source.isLarge()) {
      storeLarge(source.kind(), head, source.deadlineMillis());
    } else {
      int length = source.value().length();
      store(source.kind(), length, source.deadlineMillis()).write(0, source.value(), 0, length);
    }
    setMemberDue(source.memberDueMillis());
  }

  private void discardValue() {
    shard.memberDueChanged(database, entry.memberDueMillis(), HashIndex.NEVER);
    shard.discardValue(entry);
  }

  private Span put(Kind kind, boolean large, int length, long deadlineMillis) {
    shard.gleaner.written(this, deadlineMillis);
    if (exists()) {
      shard.deadlineChanged(database, entry.deadlineMillis(), deadlineMillis);
      discardValue();
      return entry.store(kind, large, length, deadlineMillis);
    }
    entry.useTable(shard.tableToFill(database));
    Span value = entry.store(kind, large, length, deadlineMillis);
    entry.setParity(shard.parity());
    entry.setAccess(accessor.accessForNewKey(this));
    shard.deadlineChanged(database, NO_DEADLINE, deadlineMillis);
    shard.countKeys(1);
    created = true;
    return value;
  }
}
