package dev.mayfly.engine.bytes;

/** Longs as decimal bytes, in the one canonical form: no plus sign, spaces or leading zeros. */
public final class Decimal {
  public static final int MAX_LENGTH = 20;

  /** What {@link #parse} gives for other text, and for {@code Long.MIN_VALUE} itself. */
  public static final long INVALID = Long.MIN_VALUE;

  private static final Slice LEAST = Slice.of(Long.toString(Long.MIN_VALUE));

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
    long rest = number < 0 ? number : -number;
    int digits = 1;
    for (long limit = -10; digits < 19 && rest <= limit; limit *= 10) {
      digits++;
    }
    for (int i = at + digits - 1; i > at; i--) {
      long tens = rest / 10;
      target[i] = (byte) ('0' + tens * 10 - rest);
      rest = tens;
    }
    target[at] = (byte) ('0' - rest);
    return at + digits;
  }
}
