package dev.mayfly.server.rdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Integers of one to eight bytes, lowest byte first. */
final class LittleEndian {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private LittleEndian() {}

  static long getLong(byte[] array, int at) {
    return (long) LONGS.get(array, at);
  }

  static void putLong(byte[] array, int at, long number) {
    LONGS.set(array, at, number);
  }

  static long getSigned(byte[] array, int at, int width) {
    long number = array[at + width - 1];
    for (int i = width - 2; i >= 0; i--) {
      number = number << 8 | (array[at + i] & 0xFF);
    }
    return number;
  }

  static void put(byte[] array, int at, int width, long number) {
    for (int i = 0; i < width; i++) {
      array[at + i] = (byte) (number >> (8 * i));
    }
  }
}
