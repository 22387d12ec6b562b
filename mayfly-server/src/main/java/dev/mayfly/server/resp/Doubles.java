package dev.mayfly.server.resp;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Doubles as Valkey reads and writes them. */
public final class Doubles {
  static final Pattern DECIMAL = Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+");
  static final Pattern HEXADECIMAL =
      Pattern.compile("(?i)[+-]?+0x(?:[0-9a-f]++\\.?+[0-9a-f]*+|\\.[0-9a-f]++)(?:p[+-]?+\\d++)?+");
  static final Pattern INFINITE = Pattern.compile("(?i)[+-]?inf(?:inity)?");

  private static final Pattern NONZERO = Pattern.compile("[^eE1-9]*+[1-9].*");
  private static final double MAX_WHOLE = 0x1p62;

  private Doubles() {}

  /** The number, or NaN for text that is none or whose value a double cannot hold. */
  public static double parse(Slice text) {
    long whole = Decimal.parse(text);
    if (whole != Decimal.INVALID) {
      return (double) whole;
    }
    String string = text.toString();
    if (DECIMAL.matcher(string).matches()) {
      double number = Double.parseDouble(string);
      return Double.isInfinite(number) || (number == 0 && NONZERO.matcher(string).matches()) ? Double.NaN : number;
    }
    if (INFINITE.matcher(string).matches()) {
      return string.charAt(0) == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    return HEXADECIMAL.matcher(string).matches() ? parseHexadecimal(string) : Double.NaN;
  }

  /** The shortest text that reads back as the same number. */
  public static String format(double number) {
    if (isWhole(number)) {
      return Long.toString((long) number);
    }
    if (number == 0 || !Double.isFinite(number)) {
      return number == 0 ? "-0" : Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    BigDecimal shortest = BigDecimal.valueOf(number).stripTrailingZeros();
    int digits = shortest.precision();
    int scale = shortest.scale();
    int exponent = digits - scale - 1;
    if (scale <= 0 ? exponent < digits + 7 : scale < 7 || Math.abs(exponent) < 4) {
      return shortest.toPlainString();
    }
    return shortest.scaleByPowerOfTen(-exponent).toPlainString() + (exponent < 0 ? "e" : "e+") + exponent;
  }

  /** Whether the number is written as the long that it equals. */
  static boolean isWhole(double number) {
    return Math.abs(number) <= MAX_WHOLE && Double.compare((double) (long) number, number) == 0;
  }

  static double parseHexadecimal(String text) {
    double number = Double.parseDouble(text.contains("p") || text.contains("P") ? text : text + "p0");
    return Double.isInfinite(number) ? Double.NaN : number;
  }
}
