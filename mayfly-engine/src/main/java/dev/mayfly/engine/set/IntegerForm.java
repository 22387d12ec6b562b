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

  /** Copies all numbers to an index of an array, and returns the index after them. */
  int copyTo(long[] numbers, int at) {
    for (int i = 0; i < count; i++) {
      numbers[at + i] = get(i, width);
    }
    return at + count;
  }

  /** Keeps those of some rising numbers that the set has, or else lacks, and says how many. */
  int filter(long[] numbers, int size, boolean hasIt) {
    int kept = 0;
    int rank = 0;
    for (int i = 0; i < size; i++) {
      long number = numbers[i];
      rank = countBelow(number, rank);
      boolean found = rank < count && get(rank, width) == number;
      numbers[kept] = number;
      kept += found == hasIt ? 1 : 0;
      rank += found ? 1 : 0;
    }
    return kept;
  }

  @Override
  public int size() {
    return count;
  }

  @Override
  public boolean find(Slice name) {
    sought = Decimal.parse(name);
    if (!Decimal.isValid(name, sought)) {
      return false;
    }
    index = search(sought, 0, count);
    return index < count && number() == sought;
  }

  /**
   * How many numbers are below this one, which is at least {@code least}: the nearer the quicker.
   */
  private int countBelow(long number, int least) {
    int low = least;
    int stride = 1;
    for (; low + stride <= count && get(low + stride - 1, width) < number; stride *= 2) {
      low += stride;
    }
    return search(number, low, Math.min(stride - 1, count - low));
  }

  /** The index of the first number in a range that is not below this one, or the range's end. */
  private int search(long number, int from, int length) {
    int low = from;
    // The choice in each step is one that the processor need not predict.
    for (int left = length; left > 0; left /= 2) {
      low += get(low + left / 2, width) < number ? left - left / 2 : 0;
    }
    return low;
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

  private long number() {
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
    int unused = Long.SIZE - Byte.SIZE * width;
    return (bytes.getPadded(HEADER_BYTES + index * width) << unused) >> unused;
  }

  private void set(int index, int width, long number) {
    int offset = HEADER_BYTES + index * width;
    for (int i = 0; i < width; i++) {
      bytes.putByte(offset + i, (int) (number >> (Byte.SIZE * i)));
    }
  }

  /** The bytes that hold a number and its sign. */
  private static int widthOf(long number) {
    return (Long.SIZE - Long.numberOfLeadingZeros(number < 0 ? ~number : number)) / Byte.SIZE + 1;
  }
}
