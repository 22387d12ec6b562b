package dev.mayfly.engine.string;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.record.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Works on strings as bits, of which bit 0 is the highest of the first byte. Long strings pass
 * through its buffers a piece at a time, so one thread owns it.
 */
public final class Bitmaps {
  public enum Operator {
    AND,
    OR,
    XOR,
    NOT
  }

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int PIECE_BYTES = Ropes.CHUNK_BYTES;

  private static final byte[] ZEROS = new byte[PIECE_BYTES];

  private final byte[] piece = new byte[PIECE_BYTES + Long.BYTES];
  private final byte[] result = new byte[PIECE_BYTES];

  /** The unsigned number in {@code width} bits, up to 64. Bits past the end are zeros. */
  public long get(Key key, long offset, int width) {
    if (offset >> 3 >= Strings.length(key)) {
      return 0;
    }
    load(key.bytes(), (int) (offset >> 3), Long.BYTES + 1, piece);
    int skipped = (int) offset & 7;
    long bits =
        (long) WORDS.get(piece, 0) << skipped
            | (piece[Long.BYTES] & 0xFF) >>> (Byte.SIZE - skipped);
    return bits >>> (Long.SIZE - width);
  }

  /** Writes the low {@code width} bits of a number inside the string, and returns the old ones. */
  public long set(Key key, long offset, int width, long value) {
    long old = get(key, offset, width);
    int skipped = (int) offset & 7;
    long flips = (old ^ value) << (Long.SIZE - width);
    WORDS.set(piece, 0, (long) WORDS.get(piece, 0) ^ flips >>> skipped);
    piece[Long.BYTES] ^= (byte) (flips << (Byte.SIZE - skipped));
    Strings.write(key, (int) (offset >> 3), piece, 0, (skipped + width + 7) >> 3);
    return old;
  }

  /** Counts the set bits from {@code first} to {@code last}, both included. */
  public long count(Key key, long first, long last) {
    int before = (int) first & 7;
    int after = 7 - ((int) last & 7);
    return countInBytes(key, (int) (first >> 3), (int) ((last >> 3) - (first >> 3)) + 1)
        - (before == 0 ? 0 : Long.bitCount(get(key, first - before, before)))
        - (after == 0 ? 0 : Long.bitCount(get(key, last + 1, after)));
  }

  /** The first position from {@code first} to {@code last} that has {@code bit}, or -1. */
  public long find(Key key, boolean bit, long first, long last) {
    long countIfAbsent = bit ? 0 : PIECE_BYTES * Byte.SIZE;
    for (long from = first >> 3; from <= last >> 3; from += PIECE_BYTES) {
      if (from + PIECE_BYTES <= last >> 3
          && countInBytes(key, (int) from, PIECE_BYTES) == countIfAbsent) {
        continue;
      }
      int length = loadRange(key.bytes(), (int) from, first, last, !bit) * Long.BYTES;
      int at = Arrays.mismatch(piece, 0, length, ZEROS, 0, length);
      if (at >= 0) {
        return (from + at) * Byte.SIZE + Long.numberOfLeadingZeros((long) WORDS.get(piece, at));
      }
    }
    return -1;
  }

  /**
   * Stores the combination of sources, padded with zeros to {@code length}. The target may be one.
   */
  public void combine(Operator operator, List<Bytes> sources, int length, Key target) {
    if (length <= Key.MAX_PACKED_BYTES) {
      combinePiece(operator, sources, 0, length);
      Strings.set(target, new Slice().set(result, 0, length), Key.NO_DEADLINE);
      return;
    }
    Ropes ropes = target.storage().ropes;
    boolean reuses =
        target.exists() && target.kind() == Kind.STRING && Strings.length(target) == length;
    int rope = reuses ? target.head() : ropes.create(length);
    for (int from = 0; from < length; from += PIECE_BYTES) {
      int count = Math.min(PIECE_BYTES, length - from);
      combinePiece(operator, sources, from, count);
      ropes.write(rope, from, result, 0, count);
    }
    if (reuses) {
      target.setDeadline(Key.NO_DEADLINE);
    } else {
      target.storeLarge(Kind.STRING, rope, Key.NO_DEADLINE);
    }
  }

  private static long countInBytes(Key key, int offset, int count) {
    return key.isLarge()
        ? key.storage().ropes.countBits(key.head(), offset, count)
        : key.value().countBits(offset, count);
  }

  private void combinePiece(Operator operator, List<Bytes> sources, int from, int count) {
    load(sources.getFirst(), from, count, result);
    if (operator == Operator.NOT) {
      invert(result, count);
    }
    for (int source = 1; source < sources.size(); source++) {
      load(sources.get(source), from, count, piece);
      combineWords(operator, result, piece, Math.ceilDiv(count, Long.BYTES));
    }
  }

  /** One plain loop for each operator, so that the JIT uses vector instructions. */
  private static void combineWords(Operator operator, byte[] result, byte[] other, int words) {
    if (operator == Operator.AND) {
      for (int i = 0; i < words; i++) {
        setWord(result, i, word(result, i) & word(other, i));
      }
    } else if (operator == Operator.OR) {
      for (int i = 0; i < words; i++) {
        setWord(result, i, word(result, i) | word(other, i));
      }
    } else {
      for (int i = 0; i < words; i++) {
        setWord(result, i, word(result, i) ^ word(other, i));
      }
    }
  }

  /** Loads a piece with all bits outside the range cleared, and returns its length in words. */
  private int loadRange(Bytes bytes, int from, long first, long last, boolean inverted) {
    int count = (int) Math.min(PIECE_BYTES, (last >> 3) - from + 1);
    load(bytes, from, count, piece);
    if (inverted) {
      invert(piece, count);
    }
    if (from == first >> 3) {
      piece[0] &= (byte) (0xFF >>> (first & 7));
    }
    if (from + count - 1 == last >> 3) {
      piece[count - 1] &= (byte) (0xFF << (7 - (last & 7)));
    }
    WORDS.set(piece, count, 0L);
    return Math.ceilDiv(count, Long.BYTES);
  }

  /** Bytes past the end are loaded as zeros. */
  private static void load(Bytes bytes, int from, int count, byte[] target) {
    int present = Math.clamp((long) bytes.length() - from, 0, count);
    if (present > 0) {
      bytes.read(from, target, 0, present);
    }
    Arrays.fill(target, present, count, (byte) 0);
  }

  /** Goes on to the end of a word. */
  private static void invert(byte[] bytes, int count) {
    int words = Math.ceilDiv(count, Long.BYTES);
    for (int i = 0; i < words; i++) {
      setWord(bytes, i, ~word(bytes, i));
    }
  }

  private static long word(byte[] bytes, int index) {
    return (long) Slice.LONGS.get(bytes, index * Long.BYTES);
  }

  private static void setWord(byte[] bytes, int index, long word) {
    Slice.LONGS.set(bytes, index * Long.BYTES, word);
  }
}
