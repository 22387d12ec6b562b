package dev.mayfly.engine.set;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.member.Form;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.record.Kind;
import java.util.random.RandomGenerator;

/**
 * A set of integers in rising order, inside its key's record. All are as wide as the widest needs.
 *
 * <pre>
 * | width in bytes (4 bits), count (12) | numbers |
 * </pre>
 *
 * The count of a packed form stands in the same place, and never reaches the bits of the width.
 */
final class IntegerForm implements Form {
  private static final int HEADER_BYTES = Short.BYTES;
  private static final int COUNT_BITS = 12;
  private static final int COUNT_MASK = (1 << COUNT_BITS) - 1;

  private final Slice text = new Slice();
  private Key key;
  private Span bytes = new Span();
  private int width;
  private int count;
  private int index;

  /** What {@link #find} last looked for. */
  private long sought;

  IntegerForm(Key anyKey) {
    this.key = anyKey;
  }

  static boolean isFormOf(Key key) {
    return !key.isLarge() && key.value().getUnsignedShort(0) > COUNT_MASK;
  }

  static boolean accepts(Slice name) {
    return Decimal.isValid(name, Decimal.parse(name));
  }

  void open(Key key) {
    this.key = key;
    this.bytes = key.value();
    this.width = bytes.getUnsignedShort(0) >> COUNT_BITS;
    this.count = bytes.getUnsignedShort(0) & COUNT_MASK;
    this.index = 0;
  }

  /** Creates the missing key, with room for one number. */
  void create(Key key) {
    key.store(Kind.SET, HEADER_BYTES + Integer.BYTES, Key.NO_DEADLINE).putShort(0, 1 << COUNT_BITS);
    open(key);
  }

  /** Creates the missing key from distinct, rising numbers, and says whether they fitted. */
  boolean create(Key key, long[] numbers, int count) {
    int needed = Math.max(widthOf(numbers[0]), widthOf(numbers[count - 1]));
    if (count > (Key.MAX_PACKED_BYTES - HEADER_BYTES) / needed) {
      return false;
    }
    key.store(Kind.SET, HEADER_BYTES + count * needed, Key.NO_DEADLINE)
        .putShort(0, needed << COUNT_BITS | count);
    open(key);
    for (int i = 0; i < count; i++) {
      set(i, width, numbers[i]);
    }
    return true;
  }

  long[] toArray() {
    long[] numbers = new long[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = get(i, width);
    }
    return numbers;
  }

  @Override
  public int size() {
    return count;
  }

  @Override
  public boolean find(Slice name) {
    long number = Decimal.parse(name);
    return Decimal.isValid(name, number) && search(number, 0, count);
  }

  /** Finds a number above all that were sought since the set was opened, the nearer the quicker. */
  boolean findHigher(long number) {
    int low = Math.max(0, index - 1);
    int stride = 2;
    for (; low + stride < count && get(low + stride, width) <= number; stride *= 2) {
      low += stride;
    }
    return search(number, low, Math.min(stride, count - low));
  }

  private boolean search(long number, int from, int length) {
    sought = number;
    if (count == 0) {
      index = 0;
      return false;
    }
    // The choice in each step is one that the processor need not predict.
    int low = from;
    for (int left = length; left > 1; left -= left / 2) {
      int middle = low + left / 2;
      low = get(middle, width) <= number ? middle : low;
    }
    long nearest = get(low, width);
    index = nearest < number ? low + 1 : low;
    return nearest == number;
  }

  /** The name must be an integer that is not in the set. */
  @Override
  public boolean put(Slice name, Slice value, long deadlineMillis) {
    int newWidth = Math.max(width, widthOf(sought));
    int length = HEADER_BYTES + (count + 1) * newWidth;
    if (length > Key.MAX_PACKED_BYTES) {
      return false;
    }
    bytes = key.resize(length);
    for (int i = newWidth > width ? count - 1 : -1; i >= 0; i--) {
      set(i, newWidth, get(i, width));
    }
    width = newWidth;
    bytes.write(offset(index + 1), bytes, offset(index), (count - index) * width);
    set(index, width, sought);
    setCount(count + 1);
    return true;
  }

  @Override
  public void remove() {
    bytes.write(offset(index), bytes, offset(index + 1), (count - index - 1) * width);
    bytes = key.resize(offset(count - 1));
    setCount(count - 1);
  }

  @Override
  public void rewind() {
    index = -1;
  }

  @Override
  public boolean next() {
    return ++index < count;
  }

  @Override
  public int seekRandom(RandomGenerator random) {
    index = random.nextInt(count);
    return index + 1;
  }

  @Override
  public Bytes name() {
    return text.load(number());
  }

  long number() {
    return get(index, width);
  }

  private int offset(int index) {
    return HEADER_BYTES + index * width;
  }

  private void setCount(int count) {
    this.count = count;
    bytes.putShort(0, width << COUNT_BITS | count);
  }

  private long get(int index, int width) {
    int offset = HEADER_BYTES + index * width;
    return switch (width) {
      case Byte.BYTES -> (byte) bytes.getUnsignedByte(offset);
      case Short.BYTES -> (short) bytes.getUnsignedShort(offset);
      case Integer.BYTES -> bytes.getInt(offset);
      default -> bytes.getLong(offset);
    };
  }

  private void set(int index, int width, long number) {
    int offset = HEADER_BYTES + index * width;
    switch (width) {
      case Byte.BYTES -> bytes.putByte(offset, (int) number);
      case Short.BYTES -> bytes.putShort(offset, (int) number);
      case Integer.BYTES -> bytes.putInt(offset, (int) number);
      default -> bytes.putLong(offset, number);
    }
  }

  private static int widthOf(long number) {
    if (number == (short) number) {
      return number == (byte) number ? Byte.BYTES : Short.BYTES;
    }
    return number == (int) number ? Integer.BYTES : Long.BYTES;
  }
}
