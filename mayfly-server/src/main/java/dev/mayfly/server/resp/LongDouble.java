package dev.mayfly.server.resp;

import dev.mayfly.engine.bytes.Slice;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * The 80-bit floating point in which Valkey adds for INCRBYFLOAT: {@code mantissa * 2^exponent}
 * with 64 bits of mantissa. Doubles would store other digits, 0.30000000000000004 for one.
 */
public final class LongDouble {
  private static final int MANTISSA_BITS = 64;
  private static final int MAX_MAGNITUDE_BITS = 16_384;
  private static final int MIN_MAGNITUDE_BITS = -16_444;
  private static final int MAX_DECIMAL_EXPONENT = 5000;
  private static final int MAX_TEXT_BYTES = 5 * 1024;
  private static final int PRINTED_DECIMALS = 17;
  private static final BigInteger PRINTED_SCALE = BigInteger.TEN.pow(PRINTED_DECIMALS);

  public static final LongDouble ZERO = new LongDouble(BigInteger.ZERO, 0);
  private static final LongDouble INFINITY = new LongDouble(BigInteger.ONE, MAX_MAGNITUDE_BITS);

  private final BigInteger mantissa;
  private final int exponent;

  private LongDouble(BigInteger mantissa, int exponent) {
    this.mantissa = mantissa;
    this.exponent = exponent;
  }

  /** The number, or null for text that is none or is out of range. */
  public static @Nullable LongDouble parse(Slice slice) {
    String text = slice.length() < MAX_TEXT_BYTES ? slice.toString() : "";
    if (Doubles.DECIMAL.matcher(text).matches()) {
      try {
        return of(new BigDecimal(text));
      } catch (NumberFormatException exponentTooLarge) {
        return null;
      }
    }
    if (Doubles.INFINITE.matcher(text).matches()) {
      return INFINITY;
    }
    double number =
        Doubles.HEXADECIMAL.matcher(text).matches() ? Doubles.parseHexadecimal(text) : Double.NaN;
    return Double.isNaN(number) ? null : of(new BigDecimal(number));
  }

  public boolean isFinite() {
    return magnitudeBits() <= MAX_MAGNITUDE_BITS;
  }

  public LongDouble plus(LongDouble other) {
    if (!isFinite() || !other.isFinite()) {
      return INFINITY;
    }
    int low = Math.min(exponent, other.exponent);
    return rounded(
        mantissa.shiftLeft(exponent - low).add(other.mantissa.shiftLeft(other.exponent - low)),
        low);
  }

  /** Up to 17 decimals, without an exponent or trailing zeros. */
  @Override
  public String toString() {
    BigInteger scaled = mantissa.multiply(PRINTED_SCALE);
    String digits =
        (exponent >= 0 ? scaled.shiftLeft(exponent) : dropBits(scaled, -exponent)).abs().toString();
    String padded = "0".repeat(Math.max(0, PRINTED_DECIMALS + 1 - digits.length())) + digits;
    int point = padded.length() - PRINTED_DECIMALS;
    int end = padded.length();
    while (end > point && padded.charAt(end - 1) == '0') {
      end--;
    }
    String sign = mantissa.signum() < 0 && !digits.equals("0") ? "-" : "";
    return sign
        + padded.substring(0, point)
        + (end > point ? "." + padded.substring(point, end) : "");
  }

  private static @Nullable LongDouble of(BigDecimal decimal) {
    if (decimal.signum() == 0) {
      return ZERO;
    }
    if (Math.abs((long) decimal.precision() - decimal.scale()) > MAX_DECIMAL_EXPONENT) {
      return null;
    }
    LongDouble number =
        decimal.scale() <= 0
            ? rounded(decimal.toBigInteger(), 0)
            : quotient(decimal.unscaledValue(), BigInteger.TEN.pow(decimal.scale()));
    return number.isFinite() && number.magnitudeBits() >= MIN_MAGNITUDE_BITS ? number : null;
  }

  private static LongDouble quotient(BigInteger dividend, BigInteger divisor) {
    int shift = MANTISSA_BITS + 2 + divisor.bitLength();
    BigInteger[] parts = dividend.shiftLeft(shift).divideAndRemainder(divisor);
    // One more bit says that something was left over, so that it is not taken for a tie.
    return rounded(parts[0].shiftLeft(1).add(BigInteger.valueOf(parts[1].signum())), -shift - 1);
  }

  private static LongDouble rounded(BigInteger exact, int exponent) {
    int excess = Math.max(0, exact.abs().bitLength() - MANTISSA_BITS);
    return new LongDouble(excess == 0 ? exact : dropBits(exact, excess), exponent + excess);
  }

  /** Divides by 2^bits, to the nearest and on a tie to the even. */
  private static BigInteger dropBits(BigInteger value, int bits) {
    BigInteger floor = value.shiftRight(bits);
    boolean up =
        value.testBit(bits - 1) && (value.getLowestSetBit() < bits - 1 || floor.testBit(0));
    return up ? floor.add(BigInteger.ONE) : floor;
  }

  private int magnitudeBits() {
    return mantissa.signum() == 0 ? 0 : mantissa.abs().bitLength() + exponent;
  }
}
