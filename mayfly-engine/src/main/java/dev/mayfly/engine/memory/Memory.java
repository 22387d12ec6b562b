package dev.mayfly.engine.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.mayfly.engine.bytes.Slice;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads and writes by address, little-endian. One constant segment spans all memory, so the JIT
 * reduces each access to a plain load or store.
 */
final class Memory {
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
  private static final VarHandle BYTE = JAVA_BYTE.varHandle();
  private static final VarHandle SHORT =
      JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();
  private static final VarHandle INT =
      JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();
  private static final VarHandle LONG =
      JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();

  /** Up to here, a few moves take less time than a call of the JVM's copying routine. */
  private static final int MAX_WORDWISE_BYTES = 32;

  /** The JIT makes no vectors for a loop that it has seen end soon, so short runs stay out. */
  private static final int MIN_VECTOR_BYTES = 512;

  private Memory() {}

  static byte getByte(long address) {
    return (byte) BYTE.get(ALL, inRange(address));
  }

  static short getShort(long address) {
    return (short) SHORT.get(ALL, inRange(address));
  }

  static int getInt(long address) {
    return (int) INT.get(ALL, inRange(address));
  }

  static long getLong(long address) {
    return (long) LONG.get(ALL, inRange(address));
  }

  static void putByte(long address, byte value) {
    BYTE.set(ALL, inRange(address), value);
  }

  static void putShort(long address, short value) {
    SHORT.set(ALL, inRange(address), value);
  }

  static void putInt(long address, int value) {
    INT.set(ALL, inRange(address), value);
  }

  static void putLong(long address, long value) {
    LONG.set(ALL, inRange(address), value);
  }

  static void read(long address, byte[] target, int offset, int count) {
    if (count < Long.BYTES || count > MAX_WORDWISE_BYTES) {
      MemorySegment.copy(ALL, JAVA_BYTE, address, target, offset, count);
      return;
    }
    int last = count - Long.BYTES;
    if (count > 2 * Long.BYTES) {
      readWord(address, target, offset, Long.BYTES);
      readWord(address, target, offset, last - Long.BYTES);
    }
    readWord(address, target, offset, 0);
    readWord(address, target, offset, last);
  }

  private static void readWord(long address, byte[] target, int offset, int at) {
    Slice.LONGS.set(target, offset + at, getLong(address + at));
  }

  static void read(long address, MemorySegment target, int offset, int count) {
    MemorySegment.copy(ALL, address, target, offset, count);
  }

  static void write(long address, byte[] source, int offset, int count) {
    MemorySegment.copy(source, offset, ALL, JAVA_BYTE, address, count);
  }

  /** The ranges may overlap. */
  static void copy(long from, long to, int count) {
    MemorySegment.copy(ALL, from, ALL, to, count);
  }

  static long countBits(long address, int count) {
    int at = count < MIN_VECTOR_BYTES ? 0 : count & -Long.BYTES;
    long bits = at == 0 ? 0 : countBitsByVectors(address, at / Long.BYTES);
    for (; at <= count - Long.BYTES; at += Long.BYTES) {
      bits += Long.bitCount(getLong(address + at));
    }
    for (; at < count; at++) {
      bits += Integer.bitCount(getByte(address + at) & 0xFF);
    }
    return bits;
  }

  /** The JIT turns a loop over a slice into vectors, but not one over {@link #getLong}. */
  private static int countBitsByVectors(long address, int words) {
    MemorySegment slice = ALL.asSlice(address, (long) words * Long.BYTES);
    int bits = 0;
    for (int word = 0; word < words; word++) {
      bits += Long.bitCount((long) LONG.get(slice, (long) word * Long.BYTES));
    }
    return bits;
  }

  static void fill(long address, int count, byte value) {
    ALL.asSlice(address, count).fill(value);
  }

  /** Changes no address, but shows the JIT that the segment's bounds check cannot fail. */
  private static long inRange(long address) {
    return address & (Long.MAX_VALUE >>> 1);
  }
}
