package dev.mayfly.engine.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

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

  private Memory() {}

  static byte getByte(long address) {
    return (byte) BYTE.get(ALL, address);
  }

  static short getShort(long address) {
    return (short) SHORT.get(ALL, address);
  }

  static int getInt(long address) {
    return (int) INT.get(ALL, address);
  }

  static long getLong(long address) {
    return (long) LONG.get(ALL, address);
  }

  static void putByte(long address, byte value) {
    BYTE.set(ALL, address, value);
  }

  static void putShort(long address, short value) {
    SHORT.set(ALL, address, value);
  }

  static void putInt(long address, int value) {
    INT.set(ALL, address, value);
  }

  static void putLong(long address, long value) {
    LONG.set(ALL, address, value);
  }

  static void read(long address, byte[] target, int offset, int count) {
    MemorySegment.copy(ALL, JAVA_BYTE, address, target, offset, count);
  }

  static void write(long address, byte[] source, int offset, int count) {
    MemorySegment.copy(source, offset, ALL, JAVA_BYTE, address, count);
  }

  /** The ranges may overlap. */
  static void copy(long from, long to, int count) {
    MemorySegment.copy(ALL, from, ALL, to, count);
  }

  static void fill(long address, int count, byte value) {
    ALL.asSlice(address, count).fill(value);
  }
}
