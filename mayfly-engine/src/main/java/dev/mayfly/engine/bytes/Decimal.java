package dev.mayfly.engine.bytes;

import java.util.stream.LongStream;

/** Longs as decimal bytes, in the one canonical form: no plus sign, spaces or leading zeros. */
public final class Decimal {
  public static final int MAX_LENGTH = 20;

  /** What {@link #parse} gives for other text, and for {@code Long.MIN_VALUE} itself. */
  public static final long INVALID = Long.MIN_VALUE;

  private static final Slice LEAST = Slice.of(Long.toString(Long.MIN_VALUE));

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final int EIGHT_DIGITS = 100_000_000;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> 10 * power).limit(MAX_LENGTH).toArray();

  private Decimal() {}

  /** The number, or {@link #INVALID}; {@link #isValid} tells the two meanings of that apart. */
  public static long parse(Slice text) {
    byte[] array = text.array();
    int at = text.offset();
    int end = at + text.length();
    boolean negative = at < end && array[at] == '-';
    if (negative) {
      at++;
    }
    if (at == end || end - at > 19 || (array[at] == '0' && text.length() > 1)) {
      return INVALID;
    }
    long number = 0;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      long digits = (long) Slice.LONGS.get(array, at) - '0' * EACH_BYTE;
      if (((digits | (digits + (0x80 - 10) * EACH_BYTE)) & (EACH_BYTE << 7)) != 0) {
        return INVALID;
      }
      number = number * EIGHT_DIGITS + join(digits);
    }
    for (; at < end; at++) {
      int digit = array[at] - '0';
      if (digit < 0 || digit > 9) {
        return INVALID;
      }
      number = number * 10 + digit;
    }
    // Nineteen digits stay below 2^64, so an overflow always shows in the sign.
    return number < 0 ? INVALID : negative ? -number : number;
  }

  public static boolean isValid(Slice text, long parsed) {
    return parsed != INVALID || text.equals(LEAST);
  }

  /** Writes {@code number} at {@code offset} and returns the offset after it. */
  public static int write(long number, byte[] target, int offset) {
    int at = offset;
    if (number < 0) {
      target[at++] = '-';
    }
    long magnitude = Math.abs(number); // unsigned, since the least long has no opposite
    int end = at + countDigits(magnitude);
    int left = end;
    long rest = magnitude;
    for (; left - at >= Long.BYTES; left -= Long.BYTES) {
      long higher = (rest >>> 1) / (EIGHT_DIGITS / 2);
      Slice.LONGS.set(target, left - Long.BYTES, split(rest - higher * EIGHT_DIGITS));
      rest = higher;
    }
    for (int few = (int) rest; left > at; few /= 10) {
      target[--left] = (byte) ('0' + few % 10);
    }
    return end;
  }

  private static int countDigits(long unsigned) {
    // 1233 / 4096 is log10(2), so the count is this or one more.
    int least = ((Long.SIZE - Long.numberOfLeadingZeros(unsigned | 1)) * 1233) >>> 12;
    return Long.compareUnsigned(unsigned | 1, POWERS_OF_TEN[least]) < 0 ? least : least + 1;
  }

  /** The number that eight digits make, one in each byte: neighbours join in three rounds. */
  private static long join(long digits) {
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** The eight characters of a number. Each product and shift divides all parts at once. */
  private static long split(long number) {
    long fours = number / 10_000 | (number % 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long pairs = hundreds | (fours - 100 * hundreds) << 16;
    long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
    return (tens | (pairs - 10 * tens) << 8) + '0' * EACH_BYTE;
  }
}
