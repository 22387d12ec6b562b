package dev.mayfly.engine.member;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.Storage;
import java.util.random.RandomGenerator;

/**
 * A reusable handle on the members of a key, which stands on one of them at a time. It hides which
 * {@link Form} they have, and moves them to a table when they outgrow their record. A missing key
 * has no members; the first member creates it, and the last takes it along.
 *
 * <p>A cursor belongs to one accessor, and is valid until its key is changed in another way. A walk
 * ({@link #rewind}, then {@link #next}) ends with any other use of the cursor.
 */
public abstract class MemberCursor {
  protected final PackedForm packed;
  protected final TableForm table;
  protected Key key;
  protected Form form;

  private final Kind kind;
  private final Slice nameCopy = new Slice();
  private long expectedBytes;
  private int foreseenMembers;

  protected MemberCursor(Accessor accessor, Kind kind) {
    this.kind = kind;
    this.key = accessor.newKey();
    this.packed = new PackedForm(key, kind == Kind.HASH);
    this.table = new TableForm(key.storage());
    this.form = packed;
  }

  public final Key key() {
    return key;
  }

  /** How many members a walk would meet. */
  public int size() {
    return key.exists() ? form.size() : 0;
  }

  /** Stands on the member with this name, if there is one. */
  public boolean find(Slice name) {
    return key.exists() && form.find(name);
  }

  /** Says whether there was such a member. */
  public final boolean remove(Slice name) {
    boolean found = find(name);
    if (found) {
      remove();
    }
    return found;
  }

  /** Removes the current member. */
  public final void remove() {
    form.remove();
    if (form.size() == 0) {
      key.delete();
    }
  }

  public final void rewind() {
    if (key.exists()) {
      form.rewind();
    }
  }

  /**
   * Starts a walk of about {@code wanted} members at a SCAN cursor, and returns the cursor of the
   * following ones, or 0 after the last. A member that stays throughout a scan is met exactly once.
   */
  public final long startScan(long cursor, long wanted) {
    if (key.exists() && key.isLarge()) {
      return table.startScan(cursor & (Walker.END - 1), wanted) % Walker.END;
    }
    rewind();
    return 0;
  }

  public boolean next() {
    return key.exists() && form.next();
  }

  /** See {@link Form#seekRandom}. There must be a member. */
  public int seekRandom(RandomGenerator random) {
    return form.seekRandom(random);
  }

  /** The name of the current member, valid until the cursor moves. */
  public final Bytes name() {
    return form.name();
  }

  /** The same name on the heap, where it can be hashed and matched. */
  public final Slice readName() {
    Bytes name = form.name();
    return name instanceof Slice slice ? slice : nameCopy.load(name);
  }

  /** Promises that the missing key is about to get so many members. It only saves time. */
  public final void expectCount(int members) {
    if (members > Key.MAX_PACKED_BYTES) { // too many for any packed form
      createTable(members);
    }
  }

  /** Points the cursor at a key that is missing or of its kind. */
  protected final void attach(Key key) {
    assert !key.exists() || key.kind() == kind;
    this.key = key;
    this.expectedBytes = 0;
    this.foreseenMembers = 0;
    if (!key.exists()) {
      form = packed;
    } else if (key.isLarge()) {
      table.open(key);
      form = table;
    } else {
      packed.open(key);
      form = packed;
    }
  }

  /** Announces a member of a key that is still missing, so that its record is sized just once. */
  protected final void reserve(Slice name, Slice value, long deadlineMillis) {
    expectedBytes += packed.bytesFor(name, value, deadlineMillis);
  }

  /** Says how many members to make room for, should they move to a table. It only saves time. */
  public final void foresee(int members) {
    foreseenMembers = members;
  }

  /** Creates the missing key, for the moment without members. */
  protected final void create() {
    long bytes = PackedForm.HEADER_BYTES + expectedBytes;
    expectedBytes = 0;
    if (bytes > Key.MAX_PACKED_BYTES) {
      createTable(0);
    } else {
      key.store(kind, (int) bytes, Key.NO_DEADLINE);
      formatPacked();
    }
  }

  /** Creates the missing key as a table, for a number of members that it is sure to reach. */
  protected final void createTable(int members) {
    Storage storage = key.storage();
    key.storeLarge(kind, storage.index.create(members, storage.resolver), Key.NO_DEADLINE);
    attach(key);
  }

  /** Drops the members that the key's record holds, in whichever form. */
  protected final void formatPacked() {
    packed.format(key);
    form = packed;
  }

  /** Adds or replaces the member that the form has just looked for. */
  protected final void store(Slice name, Slice value, long deadlineMillis) {
    if (!form.put(name, value, deadlineMillis)) {
      moveToTable();
      table.find(name);
      table.put(name, value, deadlineMillis);
    }
  }

  protected final void moveToTable() {
    key.setHead(table.copy(form, key.storage(), foreseenMembers));
    attach(key);
  }
}
