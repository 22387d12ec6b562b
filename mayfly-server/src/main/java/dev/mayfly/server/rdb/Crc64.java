package dev.mayfly.server.rdb;

/** CRC-64 with Jones's polynomial, reflected, starting at zero; eight bytes a step. */
final class Crc64 {
  private static final long POLYNOMIAL = Long.reverse(0xAD93D23594C935A9L);
  private static final long ONE = 1L << 63;

  /** Row r holds the checksum of each byte followed by r zero bytes. */
  private static final long[] TABLE = new long[8 * 256];

  static {
    for (int i = 0; i < TABLE.length; i++) {
      long crc = i < 256 ? i : TABLE[i - 256];
      for (int bit = 0; bit < 8; bit++) {
        crc = timesX(crc);
      }
      TABLE[i] = crc;
    }
  }

  private Crc64() {}

  static long update(long crc, byte[] array, int offset, int length) {
    int at = offset;
    int end = offset + length;
    for (; at <= end - 8; at += 8) {
      long word = crc ^ LittleEndian.getLong(array, at);
      crc =
          (entry(7, word) ^ entry(6, word >>> 8))
              ^ (entry(5, word >>> 16) ^ entry(4, word >>> 24))
              ^ ((entry(3, word >>> 32) ^ entry(2, word >>> 40))
                  ^ (entry(1, word >>> 48) ^ entry(0, word >>> 56)));
    }
    for (; at < end; at++) {
      crc = entry(0, crc ^ array[at]) ^ (crc >>> 8);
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

  private static long entry(int row, long index) {
    return TABLE[row * 256 + ((int) index & 0xFF)];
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
