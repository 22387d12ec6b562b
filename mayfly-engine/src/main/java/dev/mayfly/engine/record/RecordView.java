package dev.mayfly.engine.record;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.index.Resolver;
import dev.mayfly.engine.memory.RopeView;
import dev.mayfly.engine.memory.Slabs;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.memory.Toucher;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a record, and a reusable view of one.
 *
 * <pre>
 * | shape (4) | access (3), or a member's table (4) | deadline (0, 5, 8) | member due (0, 8) | name | value |
 *
 * shape:  | value length (12 bits) | name length (12) | timed members | deadline form (2) | parity | large | kind (3) |
 * </pre>
 *
 * A deadline lies beside the name, in the line that a lookup reads anyway, and costs a key without
 * one nothing. Five bytes count milliseconds from 2025 to 2059; others take eight. A long name
 * lives in a rope, and the record holds its hash and handle. A large value lives in blocks, and the
 * record holds the handle of its head.
 */
public class RecordView implements Resolver {
  public static final long NO_DEADLINE = -1;
  public static final int MAX_INLINE_NAME = 512;

  /** The longest value that a record holds, whatever its name and deadlines. */
  public static final int MAX_INLINE_VALUE = Slabs.MAX_BYTES - MAX_INLINE_NAME - 24;

  static final int KIND_MASK = 7;
  static final int LARGE = 1 << 3;
  static final int PARITY = 1 << 4;
  static final int NEAR_DEADLINE = 1 << 5;
  static final int FAR_DEADLINE = 1 << 6;
  static final int TIMED_MEMBERS = 1 << 7;

  private static final int NAME_SHIFT = 8;
  private static final int VALUE_SHIFT = 20;
  private static final int LONG_NAME = 0xFFF;
  private static final int LONG_NAME_BYTES = Long.BYTES + Integer.BYTES;
  static final int NAME_MASK = LONG_NAME << NAME_SHIFT;

  private static final int ACCESS_OR_TABLE = 4;
  private static final int KEY_HEADER_BYTES = 7;
  private static final int MEMBER_CODE = Kind.MEMBER.code;
  private static final int NEAR_BYTES = 5;
  private static final long NEAR_MASK = (1L << 40) - 1;
  private static final long NEAR_EPOCH_MILLIS = 1_735_689_600_000L;

  final Span record = new Span();
  Storage storage;
  int ref;
  int shape;

  private final Span value = new Span();
  private final Span nameView = new Span();
  private final RopeView rope = new RopeView();
  private final Slice nameCopy = new Slice();

  public RecordView(Storage storage) {
    this.storage = storage;
  }

  public final Storage storage() {
    return storage;
  }

  public final void load(int ref) {
    this.ref = ref;
    this.shape = storage.records.open(ref, record).getInt(0);
  }

  public final int ref() {
    return ref;
  }

  public final Kind kind() {
    return Kind.of(shape & KIND_MASK);
  }

  public final boolean isLarge() {
    return (shape & LARGE) != 0;
  }

  /** The value in the record. The span is reused, and valid until the record changes size. */
  public final Span value() {
    return value.select(record, nameOffset(shape) + nameBytes(shape), shape >>> VALUE_SHIFT);
  }

  /** The handle of a large value. */
  public final int head() {
    return value().getInt(0);
  }

  /** The kind of a record whose value is large, or null. The bytes may be anything. */
  public static @Nullable Kind largeKind(Span record) {
    int shape = record.getInt(0);
    return (shape & LARGE) == 0 ? null : Kind.of(shape & KIND_MASK);
  }

  /** The handle of the large value in a record that no view stands on. */
  public static int head(Span record) {
    int shape = record.getInt(0);
    return record.getInt(nameOffset(shape) + nameBytes(shape));
  }

  /** The value of a record that holds plain bytes, in the record or in a rope. */
  public final Bytes bytes() {
    return isLarge() ? rope.open(storage.ropes, head()) : value();
  }

  /** The name, without a copy unless it is long. The next call reuses the view. */
  public final Bytes storedName() {
    return hasLongName()
        ? readName()
        : nameView.select(record, nameOffset(shape), nameBytes(shape));
  }

  /** The name, in a slice that the next call reuses. */
  public final Slice readName() {
    return hasLongName()
        ? nameCopy.load(new RopeView().open(storage.ropes, nameRope()))
        : nameCopy.load(record, nameOffset(shape), nameBytes(shape));
  }

  public final long deadlineMillis() {
    if ((shape & NEAR_DEADLINE) != 0) {
      long near = record.getLong(headerBytes(shape)) & NEAR_MASK;
      return near == 0 ? NO_DEADLINE : NEAR_EPOCH_MILLIS + near;
    }
    return (shape & FAR_DEADLINE) != 0 ? record.getLong(headerBytes(shape)) : NO_DEADLINE;
  }

  /** The earliest time at which a member of the value may die, or {@link HashIndex#NEVER}. */
  public final long memberDueMillis() {
    return (shape & TIMED_MEMBERS) == 0
        ? HashIndex.NEVER
        : record.getLong(nameOffset(shape) - Long.BYTES);
  }

  /** The last millisecond in which neither the record nor a member of its value is dead. */
  public final long dueMillis() {
    return Math.min(orNever(deadlineMillis()), memberDueMillis());
  }

  /** A deadline in the form that orders naturally, with none as the latest. */
  public static long orNever(long deadlineMillis) {
    return deadlineMillis & HashIndex.NEVER;
  }

  /** A key's 24 bits of access history. */
  public final int access() {
    return record.getInt(ACCESS_OR_TABLE - 1) >>> Byte.SIZE;
  }

  public final void setAccess(int access) {
    record.putInt(ACCESS_OR_TABLE - 1, access << Byte.SIZE | shape >>> 24);
  }

  /** The table that a member belongs to. */
  public final int owner() {
    return record.getInt(ACCESS_OR_TABLE);
  }

  /** The bit by which a snapshot tells the keys that it has saved from the rest. */
  public final boolean parity() {
    return (shape & PARITY) != 0;
  }

  public final void setParity(boolean parity) {
    setShape(parity ? shape | PARITY : shape & ~PARITY);
  }

  /** The memory of the record and its name, without a large value. */
  public final long footprint() {
    return record.length() + (hasLongName() ? storage.ropes.footprint(nameRope()) : 0);
  }

  /** Frees the record and its name. A large value is the caller's to free. */
  public final void free() {
    if (hasLongName()) {
      storage.ropes.free(nameRope());
    }
    storage.records.free(ref);
    ref = 0;
  }

  @Override
  public final boolean matches(int ref, Slice name) {
    load(ref);
    if (name.length() <= MAX_INLINE_NAME) {
      return (shape & NAME_MASK) == nameShape(name) && record.matches(nameOffset(shape), name);
    }
    return hasLongName()
        && record.getLong(nameOffset(shape)) == name.hash()
        && rope.open(storage.ropes, nameRope()).compare(name) == 0;
  }

  @Override
  public final long hashOf(int ref) {
    load(ref);
    return hasLongName() ? record.getLong(nameOffset(shape)) : readName().hash();
  }

  @Override
  public final long dueOf(int ref) {
    load(ref);
    return dueMillis();
  }

  @Override
  public final void prefetch(int ref, Toucher toucher) {
    toucher.addHeader(storage.records, ref);
  }

  static int nameShape(Slice name) {
    return (name.length() > MAX_INLINE_NAME ? LONG_NAME : name.length()) << NAME_SHIFT;
  }

  static int withValueLength(int shape, int length) {
    if (length < 0 || length > MAX_INLINE_VALUE) {
      throw new IllegalArgumentException("A record cannot hold " + length + " bytes");
    }
    return (shape & ((1 << VALUE_SHIFT) - 1)) | length << VALUE_SHIFT;
  }

  static int valueLength(int shape) {
    return shape >>> VALUE_SHIFT;
  }

  /** The shape bit of the smallest field that holds the deadline. */
  static int deadlineForm(long deadlineMillis) {
    if (deadlineMillis == NO_DEADLINE) {
      return 0;
    }
    long near = deadlineMillis - NEAR_EPOCH_MILLIS;
    return near > 0 && near <= NEAR_MASK ? NEAR_DEADLINE : FAR_DEADLINE;
  }

  static int headerBytes(int shape) {
    return (shape & KIND_MASK) == MEMBER_CODE ? KEY_HEADER_BYTES + 1 : KEY_HEADER_BYTES;
  }

  static int nameOffset(int shape) {
    return headerBytes(shape)
        + ((shape & NEAR_DEADLINE) != 0 ? NEAR_BYTES : 0)
        + Integer.bitCount(shape & (FAR_DEADLINE | TIMED_MEMBERS)) * Long.BYTES;
  }

  static int nameBytes(int shape) {
    int length = (shape & NAME_MASK) >>> NAME_SHIFT;
    return length == LONG_NAME ? LONG_NAME_BYTES : length;
  }

  static int totalBytes(int shape) {
    return nameOffset(shape) + nameBytes(shape) + valueLength(shape);
  }

  final void setShape(int shape) {
    this.shape = shape;
    record.putInt(0, shape);
  }

  final void writeOwner(int table) {
    record.putInt(ACCESS_OR_TABLE, table);
  }

  final void writeName(Slice name) {
    if (hasLongName()) {
      record.putLong(nameOffset(shape), name.hash());
      record.putInt(nameOffset(shape) + Long.BYTES, storage.ropes.create(name));
    } else {
      record.write(nameOffset(shape), name);
    }
  }

  /** Fills the deadline field, if the shape has one. */
  final void writeDeadline(long deadlineMillis) {
    int offset = headerBytes(shape);
    if ((shape & NEAR_DEADLINE) != 0) {
      long near = deadlineMillis == NO_DEADLINE ? 0 : deadlineMillis - NEAR_EPOCH_MILLIS;
      record.putInt(offset, (int) near);
      record.putByte(offset + Integer.BYTES, (int) (near >>> Integer.SIZE));
    } else if ((shape & FAR_DEADLINE) != 0) {
      record.putLong(offset, deadlineMillis);
    }
  }

  /** Fills the member due field, if the shape has one. */
  final void writeMemberDue(long dueMillis) {
    if ((shape & TIMED_MEMBERS) != 0) {
      record.putLong(nameOffset(shape) - Long.BYTES, dueMillis);
    }
  }

  private boolean hasLongName() {
    return (shape & NAME_MASK) == NAME_MASK;
  }

  private int nameRope() {
    return record.getInt(nameOffset(shape) + Long.BYTES);
  }
}
