package dev.mayfly.engine.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reusable window on a byte array, which remembers its hash.
 *
 * <p>A command's arguments are slices of the read buffer. To keep one past the command, or to use
 * it in a map, take a {@link #copy}.
 */
public final class Slice implements Bytes, Comparable<Slice> {
  /** Reads eight bytes of an array at once, little-endian. */
  public static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final byte[] EMPTY = {};
  private static final int MAX_KEPT_BUFFER = 8192;

  private byte[] array = EMPTY;
  private int offset;
  private int length;
  private long hash;
  private long hint;
  private long hintStamp;
  private byte[] ownBuffer = EMPTY;

  public static Slice of(byte[] bytes) {
    return new Slice().set(bytes, 0, bytes.length);
  }

  /** One byte for each char, the reverse of {@link #toString}. */
  public static Slice of(String text) {
    return of(text.getBytes(ISO_8859_1));
  }

  public Slice set(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
    this.hash = 0;
    this.hintStamp = 0;
    return this;
  }

  /** Takes over what {@code twin}, which has the same bytes, knows of its hash and its place. */
  public void learnFrom(Slice twin) {
    hash = twin.hash;
    setHint(twin.hintStamp, twin.hint);
  }

  /** Becomes a copy of {@code source}, in a buffer that the next load reuses. */
  public Slice load(Bytes source) {
    return load(source, 0, source.length());
  }

  public Slice load(Bytes source, int from, int count) {
    byte[] buffer = bufferFor(count);
    source.read(from, buffer, 0, count);
    return set(buffer, 0, count);
  }

  /** Becomes the decimal form of {@code number}. */
  public Slice load(long number) {
    byte[] buffer = bufferFor(Decimal.MAX_LENGTH);
    return set(buffer, 0, Decimal.write(number, buffer, 0));
  }

  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  @Override
  public int length() {
    return length;
  }

  public byte byteAt(int index) {
    return array[offset + Objects.checkIndex(index, length)];
  }

  @Override
  public void read(int from, byte[] target, int targetOffset, int count) {
    Objects.checkFromIndexSize(from, count, length);
    System.arraycopy(array, offset + from, target, targetOffset, count);
  }

  @Override
  public void read(int from, ByteBuffer target, int targetOffset, int count) {
    Objects.checkFromIndexSize(from, count, length);
    target.put(targetOffset, array, offset + from, count);
  }

  public long hash() {
    long known = hash;
    if (known == 0) {
      known = Hashing.hash(array, offset, length);
      hash = known;
    }
    return known;
  }

  /** Remembers where a prefetch found this name, to save the lookup from finding it again. */
  public void setHint(long stamp, long hint) {
    this.hintStamp = stamp;
    this.hint = hint;
  }

  /** The hint, if it was given under this stamp; otherwise 0. */
  public long hint(long stamp) {
    return stamp == hintStamp ? hint : 0;
  }

  /** Whether this is {@code upperCaseWord} in any letter case. */
  public boolean is(String upperCaseWord) {
    if (length != upperCaseWord.length()) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      int letter = array[offset + i];
      int wanted = upperCaseWord.charAt(i);
      if (letter != wanted && (letter != wanted + ('a' - 'A') || wanted < 'A' || wanted > 'Z')) {
        return false;
      }
    }
    return true;
  }

  /** The first eight bytes, little-endian, with zeros for those that it lacks. */
  public long firstWord() {
    if (offset + Long.BYTES <= array.length) {
      long word = (long) LONGS.get(array, offset);
      return length < Long.BYTES ? word & ((1L << (length * Byte.SIZE)) - 1) : word;
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (array[offset + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }

  /**
   * The first seven bytes in upper case, and the length, in one number. Two slices of under eight
   * bytes give the same number only if they differ in nothing but letter case.
   */
  public long packUpperCase() {
    long word = firstWord() & (-1L >>> Byte.SIZE);
    // In each byte, the high bit of these sums says whether it reaches 'a', and whether it passes
    // 'z'.
    long low = word & 0x7F * EACH_BYTE;
    long letters =
        (low + (0x80 - 'a') * EACH_BYTE)
            & ~(low + (0x7F - 'z') * EACH_BYTE)
            & ~word
            & (EACH_BYTE << 7);
    return (word ^ letters >>> 2) | (long) Math.min(length, 0xFF) << (Long.SIZE - Byte.SIZE);
  }

  public boolean startsWith(Slice prefix) {
    int count = prefix.length;
    return count <= length
        && Arrays.equals(
            array, offset, offset + count, prefix.array, prefix.offset, prefix.offset + count);
  }

  public Slice copy() {
    Slice copy = of(toArray());
    copy.hash = hash;
    return copy;
  }

  @Override
  public int compareTo(Slice other) {
    return Arrays.compareUnsigned(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Slice that && length == that.length && startsWith(that);
  }

  @Override
  public int hashCode() {
    return (int) (hash() >>> 32);
  }

  /** One char for each byte, so that any bytes survive the trip through a string. */
  @Override
  public String toString() {
    return new String(array, offset, length, ISO_8859_1);
  }

  private byte[] bufferFor(int count) {
    if (count > MAX_KEPT_BUFFER) {
      return new byte[count];
    }
    if (count > ownBuffer.length) {
      ownBuffer = new byte[Math.max(count + Long.BYTES, 2 * ownBuffer.length)];
    }
    return ownBuffer;
  }
}
