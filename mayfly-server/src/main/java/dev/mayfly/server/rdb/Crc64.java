package dev.mayfly.server.rdb;

/**
 * CRC-64 with Jones's polynomial, reflected, starting at zero. Each step of eight bytes has to wait
 * for the one before, so long inputs are summed in four lanes that take the words in turn.
 */
final class Crc64 {
  private static final long POLYNOMIAL = Long.reverse(0xAD93D23594C935A9L);
  private static final long ONE = 1L << 63;

  private static final int STRIDE = 4 * Long.BYTES;

  private static final long[] ONE_WORD_ON = table(0);
  private static final long[] ONE_STRIDE_ON = table(STRIDE - Long.BYTES);

  private Crc64() {}

  static long update(long crc, byte[] array, int offset, int length) {
    int at = offset;
    int end = offset + length;
    if (length >= 2 * STRIDE) {
      long second = 0;
      long third = 0;
      long fourth = 0;
      for (; at <= end - 2 * STRIDE; at += STRIDE) {
        crc = advance(ONE_STRIDE_ON, crc ^ LittleEndian.getLong(array, at));
        second = advance(ONE_STRIDE_ON, second ^ LittleEndian.getLong(array, at + 8));
        third = advance(ONE_STRIDE_ON, third ^ LittleEndian.getLong(array, at + 16));
        fourth = advance(ONE_STRIDE_ON, fourth ^ LittleEndian.getLong(array, at + 24));
      }
      crc = addWord(addWord(crc, array, at) ^ second, array, at + 8);
      crc = addWord(addWord(crc ^ third, array, at + 16) ^ fourth, array, at + 24);
      at += STRIDE;
    }
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      crc = addWord(crc, array, at);
    }
    for (; at < end; at++) {
      crc = entry(ONE_WORD_ON, 0, crc ^ array[at]) ^ (crc >>> 8);
    }
    return crc;
  }

  /** The checksum of two parts in a row, from the checksum of each. */
  static long concatenate(long first, long second, long secondLength) {
    long power = ONE >>> 8;
    for (long rest = secondLength; rest != 0; rest >>>= 1) {
      if ((rest & 1) != 0) {
        first = multiply(first, power);
      }
      power = multiply(power, power);
    }
    return first ^ second;
  }

  private static long addWord(long crc, byte[] array, int at) {
    return advance(ONE_WORD_ON, crc ^ LittleEndian.getLong(array, at));
  }

  private static long advance(long[] table, long word) {
    return (entry(table, 7, word) ^ entry(table, 6, word >>> 8))
        ^ (entry(table, 5, word >>> 16) ^ entry(table, 4, word >>> 24))
        ^ (entry(table, 3, word >>> 32) ^ entry(table, 2, word >>> 40))
        ^ (entry(table, 1, word >>> 48) ^ entry(table, 0, word >>> 56));
  }

  private static long entry(long[] table, int row, long index) {
    return table[row * 256 + ((int) index & 0xFF)];
  }

  /** Row r holds the checksum of each byte followed by {@code r + zeros} zero bytes. */
  private static long[] table(int zeros) {
    long[] table = new long[Long.BYTES * 256];
    for (int i = 0; i < table.length; i++) {
      int lowestBit = Integer.lowestOneBit(i & 0xFF);
      if (lowestBit != (i & 0xFF)) {
        table[i] = table[i - lowestBit] ^ table[(i & ~0xFF) + lowestBit];
      } else {
        table[i] = concatenate(lowestBit, 0, 1L + zeros + i / 256);
      }
    }
    return table;
  }

  private static long multiply(long a, long b) {
    long product = 0;
    for (long term = ONE; term != 0; term >>>= 1, b = timesX(b)) {
      product ^= (a & term) != 0 ? b : 0;
    }
    return product;
  }

  private static long timesX(long polynomial) {
    return (polynomial >>> 1) ^ (-(polynomial & 1) & POLYNOMIAL);
  }
}
