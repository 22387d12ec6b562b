package dev.mayfly.engine.member;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.engine.index.HashIndex.NEVER;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.record.RecordView;
import java.util.random.RandomGenerator;

/**
 * Members in the order of their arrival, inside their key's record. A search reads them in turn,
 * which for so few is faster than following an index to other cache lines. It remembers where each
 * starts and a byte of its name's hash, so further searches by the same command pass over eight
 * members at a time.
 *
 * <pre>
 * value:   | count (2) | members | room that was reserved and not used |
 * member:  | timed (1 bit), name length (7) | value length (0, 1, 2) | name | value | deadline (0, 8) |
 * </pre>
 *
 * A set's members have no value length. In a hash, its top bit says that a second byte follows.
 */
public final class PackedForm implements TimedForm {
  static final int HEADER_BYTES = Short.BYTES;

  /** Up to these counts Valkey keeps the order of arrival too, and applications come to need it. */
  private static final int MAX_FIELDS = 512;

  public static final int MAX_SET_MEMBERS = 128;

  /** Lower, since every expiry reads all members. */
  private static final int MAX_TIMED_FIELDS = 64;

  private static final int LENGTH_BITS = 7;
  private static final int LENGTH_MASK = (1 << LENGTH_BITS) - 1;
  private static final int FLAG = 1 << LENGTH_BITS;
  private static final int LONG_VALUE = FLAG << Byte.SIZE;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final int NO_PRINT = -1;

  private final boolean hasValues;
  private final Span name = new Span();
  private final Span value = new Span();

  /** Where the first {@link #known} members start, and where the last of them ends. */
  private final char[] starts;

  private final byte[] prints;

  private Key key;
  private Span bytes = new Span();
  private int known;
  private int membersAhead;

  /** The current member. Where {@link #find} found none, it is empty and at the end. */
  private int start;

  private int nameStart;
  private int valueStart;
  private int valueEnd;
  private int end;

  PackedForm(Key anyKey, boolean hasValues) {
    this.key = anyKey;
    this.hasValues = hasValues;
    this.prints = new byte[hasValues ? MAX_FIELDS : MAX_SET_MEMBERS];
    this.starts = new char[prints.length + 1];
    starts[0] = HEADER_BYTES;
  }

  void open(Key key) {
    this.key = key;
    this.bytes = key.value();
    this.known = 0;
  }

  /** Makes the key's packed value, which has room for the count, an empty one of this form. */
  void format(Key key) {
    open(key);
    bytes.putShort(0, 0);
  }

  int bytesFor(Slice name, Slice value, long deadlineMillis) {
    return 1
        + lengthBytes(value.length())
        + name.length()
        + value.length()
        + (deadlineMillis == NO_DEADLINE ? 0 : Long.BYTES);
  }

  @Override
  public int size() {
    return bytes.getUnsignedShort(0);
  }

  @Override
  public boolean find(Slice wanted) {
    int length = wanted.length();
    int print =
        print(
            length <= Long.BYTES
                ? wanted.firstWord()
                : (long) Slice.LONGS.get(wanted.array(), wanted.offset() + length - Long.BYTES),
            length);
    int size = size();
    for (int index = 0; ; index++) {
      index = recall(print, index);
      index = index < known ? index : learn(print, size);
      if (index == size) {
        end = starts[size];
        start = end;
        return false;
      }
      standAt(starts[index]);
      if (valueStart - nameStart == length && bytes.matches(nameStart, wanted)) {
        return true;
      }
    }
  }

  @Override
  public boolean put(Slice name, Slice value, long deadlineMillis) {
    if (start == end || value.length() != valueEnd - valueStart) {
      return rewrite(name, value, deadlineMillis);
    }
    boolean fits = deadlineMillis == deadlineMillis() || setDeadline(deadlineMillis);
    if (fits) {
      bytes.write(valueStart, value);
    }
    return fits;
  }

  private boolean rewrite(Slice name, Slice value, long deadlineMillis) {
    int size = size() + (start == end ? 1 : 0);
    boolean wasTimed = start != end && end != valueEnd;
    if (name.length() > LENGTH_MASK
        || value.length() > Key.MAX_PACKED_BYTES
        || size > maxSize(deadlineMillis)
        || !resizeMember(bytesFor(name, value, deadlineMillis))) {
      return false;
    }
    bytes.putShort(0, size);
    bytes.putByte(start, name.length() | (deadlineMillis == NO_DEADLINE ? 0 : FLAG));
    switch (lengthBytes(value.length())) {
      case 1 -> bytes.putByte(start + 1, value.length());
      case 2 ->
          bytes.putShort(
              start + 1,
              (value.length() & LENGTH_MASK) | FLAG | (value.length() >> LENGTH_BITS) << Byte.SIZE);
      default -> {}
    }
    standAt(start);
    bytes.write(nameStart, name);
    if (hasValues) {
      bytes.write(valueStart, value);
      writeDeadline(deadlineMillis, wasTimed);
    }
    return true;
  }

  @Override
  public boolean setDeadline(long deadlineMillis) {
    boolean timed = deadlineMillis != NO_DEADLINE;
    boolean wasTimed = end != valueEnd;
    if (size() > maxSize(deadlineMillis)
        || !resizeMember(valueEnd - start + (timed ? Long.BYTES : 0))) {
      return false;
    }
    bytes.putByte(start, (valueStart - nameStart) | (timed ? FLAG : 0));
    writeDeadline(deadlineMillis, wasTimed);
    return true;
  }

  @Override
  public void remove() {
    boolean wasTimed = end != valueEnd;
    resizeMember(0);
    bytes.putShort(0, size() - 1);
    if (wasTimed) {
      clearDueIfUntimed();
    }
  }

  @Override
  public long reap(long nowMillis, Runnable dying) {
    long dueMillis = NEVER;
    int kept = HEADER_BYTES;
    known = 0;
    for (rewind(); next(); ) {
      long deadlineMillis = RecordView.orNever(deadlineMillis());
      if (nowMillis > deadlineMillis) {
        dying.run();
        bytes.putShort(0, size() - 1);
      } else {
        dueMillis = Math.min(dueMillis, deadlineMillis);
        bytes.write(kept, bytes, start, end - start);
        kept += end - start;
      }
    }
    if (size() > 0) { // an empty record is about to go, and not worth moving
      bytes = key.resize(kept);
    }
    return dueMillis;
  }

  @Override
  public void rewind() {
    end = HEADER_BYTES;
    membersAhead = size();
  }

  @Override
  public boolean next() {
    if (membersAhead == 0) {
      return false;
    }
    membersAhead--;
    standAt(end);
    return true;
  }

  @Override
  public int seekRandom(RandomGenerator random) {
    int index = random.nextInt(size());
    learn(NO_PRINT, index);
    standAt(starts[index]);
    return start;
  }

  @Override
  public Bytes name() {
    return name.select(bytes, nameStart, valueStart - nameStart);
  }

  @Override
  public Bytes value() {
    return value.select(bytes, valueStart, valueEnd - valueStart);
  }

  @Override
  public long deadlineMillis() {
    return end == valueEnd ? NO_DEADLINE : bytes.getLong(valueEnd);
  }

  /**
   * The first known member from an index on that has this print; otherwise at least {@link #known}.
   */
  private int recall(int print, int from) {
    long skipped = (1L << (Byte.SIZE * (from % Long.BYTES))) - 1;
    for (int base = from & -Long.BYTES; base < known; base += Long.BYTES) {
      long differences = ((long) Slice.LONGS.get(prints, base) ^ (print * EACH_BYTE)) | skipped;
      long zeros = (differences - EACH_BYTE) & ~differences & (EACH_BYTE << 7);
      if (zeros != 0) {
        return base + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      }
      skipped = 0;
    }
    return known;
  }

  /**
   * Reads on until a member has this print and returns its index, or until {@code limit} are known.
   */
  private int learn(int print, int limit) {
    Span bytes = this.bytes;
    int at = starts[known];
    for (int index = known; index < limit; index++) {
      int head = headAt(bytes, at);
      int length = nameLength(head);
      int nameEnd = at + headBytes(head) + length;
      int found =
          length == 0 ? 0 : print(bytes.getPadded(nameEnd - Math.min(length, Long.BYTES)), length);
      at = nameEnd + valueLength(head) + deadlineBytes(head);
      prints[index] = (byte) found;
      starts[index + 1] = (char) at;
      if (found == print) {
        known = index + 1;
        return index;
      }
    }
    known = Math.max(known, limit);
    return limit;
  }

  /**
   * Names tend to share a prefix, so a print is made of the last eight bytes, or of all if fewer.
   */
  private static int print(long ending, int length) {
    long own = ending << (Byte.SIZE * Math.max(0, Long.BYTES - length));
    return (int) (((own + length) * GOLDEN_RATIO) >>> (Long.SIZE - Byte.SIZE));
  }

  private void standAt(int offset) {
    int head = headAt(bytes, offset);
    start = offset;
    nameStart = offset + headBytes(head);
    valueStart = nameStart + nameLength(head);
    valueEnd = valueStart + valueLength(head);
    end = valueEnd + deadlineBytes(head);
  }

  /** The one to three bytes before a member's name. */
  private int headAt(Span bytes, int offset) {
    int head = hasValues ? bytes.getUnsignedShort(offset) : bytes.getUnsignedByte(offset);
    return head < LONG_VALUE ? head : head | bytes.getUnsignedByte(offset + 2) << Short.SIZE;
  }

  private int headBytes(int head) {
    return !hasValues ? 1 : head < LONG_VALUE ? 2 : 3;
  }

  private static int nameLength(int head) {
    return head & LENGTH_MASK;
  }

  private static int valueLength(int head) {
    return head < LONG_VALUE
        ? head >> Byte.SIZE
        : (head >> Byte.SIZE & LENGTH_MASK) | head >> Short.SIZE << LENGTH_BITS;
  }

  private static int deadlineBytes(int head) {
    return (head & FLAG) == 0 ? 0 : Long.BYTES;
  }

  /** Keeps the member's first bytes, and says whether the record had room. */
  private boolean resizeMember(int length) {
    int newEnd = start + length;
    if (newEnd == end) {
      return true;
    }
    int tail = start == end ? 0 : bytes.length() - end;
    if (newEnd + tail > Key.MAX_PACKED_BYTES) {
      return false;
    }
    if (newEnd + tail > bytes.length()) {
      bytes = key.resize(newEnd + tail);
    }
    if (tail > 0) {
      bytes.write(newEnd, bytes, end, tail);
    }
    if (newEnd < end) {
      bytes = key.resize(newEnd + tail);
    }
    known = start == end ? known : 0;
    end = newEnd;
    return true;
  }

  private void writeDeadline(long deadlineMillis, boolean wasTimed) {
    if (deadlineMillis != NO_DEADLINE) {
      bytes.putLong(valueEnd, deadlineMillis);
      if (deadlineMillis < key.memberDueMillis()) {
        key.setMemberDue(deadlineMillis);
        bytes = key.value();
      }
    } else if (wasTimed) {
      int current = start;
      clearDueIfUntimed();
      standAt(current);
    }
  }

  private void clearDueIfUntimed() {
    for (rewind(); next(); ) {
      if (end != valueEnd) {
        return;
      }
    }
    key.setMemberDue(NEVER);
  }

  private int lengthBytes(int valueLength) {
    return !hasValues ? 0 : valueLength <= LENGTH_MASK ? 1 : 2;
  }

  private int maxSize(long deadlineMillis) {
    boolean timed = deadlineMillis != NO_DEADLINE || key.memberDueMillis() != NEVER;
    return timed ? MAX_TIMED_FIELDS : prints.length;
  }
}
