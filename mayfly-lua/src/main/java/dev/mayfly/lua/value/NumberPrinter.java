package dev.mayfly.lua.value;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Writes numbers as C's {@code printf} does, rounding their exact binary value half to even. */
public final class NumberPrinter {
  /** The significant digits of Lua's {@code tostring}. */
  public static final int LUA_DIGITS = 14;

  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private NumberPrinter() {}

  /** Lua's {@code tostring}. */
  public static LuaString toText(double number) {
    return toText(number, LUA_DIGITS);
  }

  /** {@code %.*g}, for at most 14 digits. */
  public static LuaString toText(double number, int digits) {
    long whole = (long) number;
    boolean negative = isNegative(number);
    if (whole == number && Math.abs(number) < POWERS_OF_TEN[digits]) {
      return LuaString.wrap(integer(Math.abs(whole), negative));
    }
    String text = Double.isFinite(number) ? general(Math.abs(number), digits, false) : word(number);
    return LuaString.of(negative ? "-".concat(text) : text);
  }

  /** The decimal digits of {@code magnitude}, which is not negative, after the sign. */
  public static byte[] integer(long magnitude, boolean negative) {
    int digits = 1;
    for (long bound = 10; digits < 19 && magnitude >= bound; bound *= 10) {
      digits++;
    }
    int start = negative ? 1 : 0;
    byte[] text = new byte[start + digits];
    text[0] = '-';
    long rest = magnitude;
    for (int at = text.length - 1; at >= start; at--) {
      long quotient = rest / 10;
      text[at] = (byte) ('0' + (rest - quotient * 10));
      rest = quotient;
    }
    return text;
  }

  /** Whether the sign bit is set, as C shows it even for zero and NaN. */
  public static boolean isNegative(double number) {
    return Double.doubleToRawLongBits(number) < 0;
  }

  /** The name of a number that is not finite, without its sign. */
  public static String word(double number) {
    return Double.isNaN(number) ? "nan" : "inf";
  }

  /** {@code %.*f} of a finite magnitude. {@code alternate} is the flag {@code #}. */
  public static String fixed(double magnitude, int decimals, boolean alternate) {
    return withPoint(scaledDigits(magnitude, decimals), decimals, alternate);
  }

  /** {@code %.*e} of a finite magnitude. */
  public static String scientific(double magnitude, int decimals, boolean alternate) {
    Rounded rounded = Rounded.of(magnitude, decimals + 1);
    return withPoint(rounded.digits, decimals, alternate) + rounded.suffix();
  }

  /** {@code %.*g} of a finite magnitude. */
  public static String general(double magnitude, int precision, boolean alternate) {
    int count = Math.max(precision, 1);
    Rounded rounded = Rounded.of(magnitude, count);
    boolean plain = rounded.exponent >= -4 && rounded.exponent < count;
    int decimals = count - 1 - (plain ? rounded.exponent : 0);
    int kept = count;
    while (!alternate && decimals > 0 && rounded.digits.charAt(kept - 1) == '0') {
      kept--;
      decimals--;
    }
    String text = withPoint(rounded.digits.substring(0, kept), decimals, alternate);
    return plain ? text : text + rounded.suffix();
  }

  static double powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  private static String withPoint(String digits, int decimals, boolean alternate) {
    if (decimals == 0) {
      return alternate ? digits + "." : digits;
    }
    int point = digits.length() - decimals;
    StringBuilder text = new StringBuilder(digits.length() + 8);
    if (point <= 0) {
      return text.append("0.").repeat('0', -point).append(digits).toString();
    }
    return text.append(digits).insert(point, '.').toString();
  }

  /** The digits of {@code magnitude * 10^scale}, rounded to an integer. */
  private static String scaledDigits(double magnitude, int scale) {
    if (scale >= 0 && scale < POWERS_OF_TEN.length) {
      double product = magnitude * POWERS_OF_TEN[scale];
      double nearest = Math.rint(product);
      // Rounding the product cannot carry it across a half, only onto one.
      if (product < 0x1p52 && Math.abs(product - nearest) != 0.5) {
        return Long.toString((long) nearest);
      }
    }
    BigDecimal exact = new BigDecimal(magnitude).scaleByPowerOfTen(scale);
    return exact.setScale(0, RoundingMode.HALF_EVEN).toPlainString();
  }

  /** Significant digits, and the decimal exponent of the first. */
  private record Rounded(String digits, int exponent) {
    static Rounded of(double magnitude, int count) {
      if (magnitude == 0) {
        return new Rounded("0".repeat(count), 0);
      }
      // The estimate is never too high; a digit too many shows that it was too low.
      int exponent = (int) Math.floor(Math.log10(magnitude) - 1e-9);
      String digits = scaledDigits(magnitude, count - 1 - exponent);
      while (digits.length() > count) {
        exponent++;
        digits = scaledDigits(magnitude, count - 1 - exponent);
      }
      return new Rounded(digits, exponent);
    }

    String suffix() {
      return (exponent < 0 ? "e-" : "e+")
          + (Math.abs(exponent) < 10 ? "0" : "")
          + Math.abs(exponent);
    }
  }
}
