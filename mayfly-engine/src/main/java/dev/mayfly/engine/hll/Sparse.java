package dev.mayfly.engine.hll;

import static dev.mayfly.engine.hll.Murmur.LONGS;

import dev.mayfly.engine.bytes.Bytes;
import java.util.StringJoiner;

/**
 * A working copy of a sparse sketch's body, which lists the registers as runs.
 *
 * <pre>
 * 00llllll            l + 1 registers of 0
 * 01llllll llllllll   the same, for more than 64
 * 1vvvvvll            l + 1 registers of v + 1
 * </pre>
 */
final class Sparse {
  static final int MAX_VALUE = 32;

  /** Every register as a long run of its own. */
  private static final int MAX_BYTES = 2 * Registers.COUNT;

  private static final int MAX_SHORT_ZEROS = 64;
  private static final int MAX_REPEATS = 4;
  private static final int LONG_ZEROS = 0x40;
  private static final int VALUE = 0x80;

  /** Splitting a run makes at most two long runs and a value. */
  private static final int MAX_SPLIT_BYTES = 5;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;
  private static final long EACH_SHORT = 0x0001000100010001L;

  private final byte[] runs = new byte[MAX_BYTES + Long.BYTES];
  private int length;

  byte[] array() {
    return runs;
  }

  int length() {
    return length;
  }

  void clear() {
    length = writeRun(0, 0, Registers.COUNT);
  }

  void load(Bytes sketch, int offset) {
    length = sketch.length() - offset;
    if (length > MAX_BYTES) {
      throw new CorruptSketchException();
    }
    sketch.read(offset, runs, 0, length);
  }

  /** Becomes these registers, and says whether that is possible in {@code maxBytes}. */
  boolean encode(Registers registers, long maxBytes) {
    length = 0;
    for (int index = 0, end; index < Registers.COUNT; index = end) {
      int value = registers.get(index);
      if (value > MAX_VALUE || length > maxBytes) {
        return false;
      }
      end = value == 0 ? registers.nextUsed(index) : endOfRepeats(registers, index, value);
      length = writeRun(length, value, end - index);
    }
    return length <= maxBytes;
  }

  void mergeInto(Registers registers) {
    int index = 0;
    for (int at = 0; at < length; at += bytesAt(at)) {
      int value = valueAt(at);
      int end = requireWithin(index + spanAt(at));
      if (value != 0) {
        do {
          registers.raise(index++, value);
        } while (index != end);
      }
      index = end;
    }
    requireWhole(index);
  }

  /** Raises a register to {@code rank}, at most {@link #MAX_VALUE}, and says whether it rose. */
  boolean raise(int index, int rank) {
    int at = 0;
    int previous = 0;
    int first = 0;
    while (true) {
      int eight = spanOfEightAt(at);
      if (eight == 0 || first + eight > index) {
        if (at >= length || at + bytesAt(at) > length) {
          throw new CorruptSketchException();
        } else if (first + spanAt(at) > index) {
          break;
        }
        first += spanAt(at);
        previous = at;
        at += bytesAt(at);
      } else {
        first += eight;
        at += Long.BYTES;
        previous = at - 1;
      }
    }
    if (valueAt(at) >= rank) {
      return false;
    }
    split(at, index - first, rank);
    joinRepeats(previous);
    return true;
  }

  /** The runs in words, as PFDEBUG DECODE gives them. */
  String describe() {
    StringJoiner words = new StringJoiner(" ");
    for (int at = 0; at < length; at += bytesAt(at)) {
      String zeros = bytesAt(at) == 1 ? "z:" : "Z:";
      words.add((valueAt(at) == 0 ? zeros : "v:" + valueAt(at) + ",") + spanAt(at));
    }
    return words.toString();
  }

  private static int endOfRepeats(Registers registers, int index, int value) {
    int end = index + 1;
    while (end < Math.min(index + MAX_REPEATS, Registers.COUNT) && registers.get(end) == value) {
      end++;
    }
    return end;
  }

  private void split(int at, int before, int rank) {
    int value = valueAt(at);
    int after = spanAt(at) - before - 1;
    int next = at + bytesAt(at);
    int end = at + bytesOfRun(before) + 1 + bytesOfRun(after);
    if (length + MAX_SPLIT_BYTES > runs.length) {
      throw new CorruptSketchException();
    }
    System.arraycopy(runs, next, runs, end, length - next);
    length += end - next;
    writeRun(writeRun(writeRun(at, value, before), rank, 1), value, after);
  }

  /** Joins equal neighbours among the few runs that a split has touched. */
  private void joinRepeats(int from) {
    int at = from;
    for (int step = 0; step < MAX_SPLIT_BYTES && at + 1 < length; step++) {
      int value = valueAt(at);
      if (value != 0 && value == valueAt(at + 1) && spanAt(at) + spanAt(at + 1) <= MAX_REPEATS) {
        writeRun(at, value, spanAt(at) + spanAt(at + 1));
        System.arraycopy(runs, at + 2, runs, at + 1, length - at - 2);
        length--;
      } else {
        at += bytesAt(at);
      }
    }
  }

  /** The registers of the next eight runs if they take a byte each, or else 0. */
  private int spanOfEightAt(int at) {
    if (at + Long.BYTES > length) {
      return 0;
    }
    long word = (long) LONGS.get(runs, at);
    long values = (word >>> 7) & EACH_BYTE;
    if (((word >>> 6) & EACH_BYTE & ~values) != 0) {
      return 0;
    }
    long spans =
        word & (EACH_BYTE * (MAX_SHORT_ZEROS - 1) - values * (MAX_SHORT_ZEROS - MAX_REPEATS));
    long pairs = (spans & EVEN_BYTES) + ((spans >>> Byte.SIZE) & EVEN_BYTES);
    return (int) ((pairs * EACH_SHORT) >>> (Long.SIZE - Short.SIZE)) + Long.BYTES;
  }

  /** Returns where the next run goes. */
  private int writeRun(int at, int value, int span) {
    if (span > MAX_SHORT_ZEROS) {
      runs[at] = (byte) (LONG_ZEROS | ((span - 1) >> Byte.SIZE));
      runs[at + 1] = (byte) (span - 1);
    } else if (span > 0) {
      runs[at] = (byte) ((value == 0 ? 0 : VALUE | ((value - 1) << 2)) | (span - 1));
    }
    return at + bytesOfRun(span);
  }

  private static int bytesOfRun(int span) {
    return span > MAX_SHORT_ZEROS ? 2 : Math.min(span, 1);
  }

  private int bytesAt(int at) {
    return (runs[at] & (VALUE | LONG_ZEROS)) == LONG_ZEROS ? 2 : 1;
  }

  private int valueAt(int at) {
    return (runs[at] & VALUE) == 0 ? 0 : ((runs[at] >> 2) & (MAX_VALUE - 1)) + 1;
  }

  private int spanAt(int at) {
    int code = runs[at];
    if ((code & VALUE) != 0) {
      return (code & (MAX_REPEATS - 1)) + 1;
    }
    int low = code & (MAX_SHORT_ZEROS - 1);
    return ((code & LONG_ZEROS) == 0 ? low : (low << Byte.SIZE) | (runs[at + 1] & 0xFF)) + 1;
  }

  private static int requireWithin(int index) {
    if (index > Registers.COUNT) {
      throw new CorruptSketchException();
    }
    return index;
  }

  private static void requireWhole(int index) {
    if (index != Registers.COUNT) {
      throw new CorruptSketchException();
    }
  }
}
