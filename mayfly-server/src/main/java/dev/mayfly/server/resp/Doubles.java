package dev.mayfly.server.resp;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Doubles as Valkey reads and writes them. */
public final class Doubles {
  static final Pattern DECIMAL =
      Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+");
  static final Pattern HEXADECIMAL =
      Pattern.compile("(?i)[+-]?+0x(?:[0-9a-f]++\\.?+[0-9a-f]*+|\\.[0-9a-f]++)(?:p[+-]?+\\d++)?+");
  static final Pattern INFINITE = Pattern.compile("(?i)[+-]?inf(?:inity)?");

  private static final Pattern NONZERO = Pattern.compile("[^eE1-9]*+[1-9].*");
  private static final double MAX_WHOLE = 0x1p62;

  /** Room for any double's text. */
  static final int MAX_LENGTH = 40;

  /** Text this short can neither overflow nor underflow. */
  private static final int MAX_LENGTH_IN_RANGE = 4;

  private static final long MAX_EXACT = 1L << 53;
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power <= 1e22, power -> power * 10).toArray();

  /** No two decimals below this many units are the same double. */
  private static final long FIFTEEN_DIGITS = 1_000_000_000_000_000L;

  /** With more, Valkey may write an exponent. */
  private static final int MAX_PLAIN_DECIMALS = 6;

  private Doubles() {}

  /** The number, or NaN for text that is none or whose value a double cannot hold. */
  public static double parse(Slice text) {
    double number = parseSaturating(text);
    if ((number == 0 || Double.isInfinite(number)) && text.length() > MAX_LENGTH_IN_RANGE) {
      return NONZERO.matcher(text.toString()).matches() ? Double.NaN : number;
    }
    return number;
  }

  /** The same, but a value too large or too small becomes infinity or zero. */
  public static double parseSaturating(Slice text) {
    byte[] array = text.array();
    int at = text.offset();
    int end = at + text.length();
    boolean negative = at < end && array[at] == '-';
    int first = negative || (at < end && array[at] == '+') ? at + 1 : at;
    int point = -1;
    long mantissa = 0;
    for (at = first; at < end; at++) {
      int digit = array[at] - '0';
      if (digit >= 0 && digit <= 9) {
        mantissa = Math.min(mantissa * 10 + digit, MAX_EXACT);
      } else if (array[at] == '.' && point < 0) {
        point = at;
      } else {
        return parseUnusual(text);
      }
    }
    int decimals = point < 0 ? 0 : end - point - 1;
    if (end - first == (point < 0 ? 0 : 1)) {
      return Double.NaN;
    } else if (mantissa == MAX_EXACT || decimals >= POWERS_OF_TEN.length) {
      return Double.parseDouble(text.toString());
    }
    // Both numbers are exact, so the quotient is rounded correctly.
    double size = decimals == 0 ? (double) mantissa : (double) mantissa / POWERS_OF_TEN[decimals];
    return negative ? -size : size;
  }

  /** As {@link #parse}, for the arguments that Valkey also takes in hexadecimal. */
  public static double parseInAnyBase(Slice text) {
    double number = parse(text);
    return Double.isNaN(number) && HEXADECIMAL.matcher(text.toString()).matches()
        ? parseHexadecimal(text.toString())
        : number;
  }

  /** Puts {@link #format} at the start of {@code target}, and returns its length. */
  static int write(double number, byte[] target) {
    if (isWhole(number)) {
      return Decimal.write((long) number, target, 0);
    }
    double size = Math.abs(number);
    for (int decimals = 1; decimals <= MAX_PLAIN_DECIMALS && size > 0; decimals++) {
      long scale = (long) POWERS_OF_TEN[decimals];
      long scaled = (long) Math.rint(size * scale);
      if (scaled < FIFTEEN_DIGITS && (double) scaled / scale == size) {
        target[0] = '-';
        return writeFixed(scaled / scale, scaled % scale, scale, target, number < 0 ? 1 : 0);
      }
    }
    String text = format(number);
    for (int i = 0; i < text.length(); i++) {
      target[i] = (byte) text.charAt(i);
    }
    return text.length();
  }

  /** Writes {@code whole + decimals / scale} with all its decimals, and returns where it ends. */
  public static int writeFixed(long whole, long decimals, long scale, byte[] target, int offset) {
    int point = Decimal.write(whole, target, offset);
    // Adding the scale keeps the leading zeros, and its own 1 is where the point goes.
    int end = Decimal.write(scale + decimals, target, point);
    target[point] = '.';
    return end;
  }

  /** The shortest text that reads back as the same number. */
  public static String format(double number) {
    if (isWhole(number)) {
      return Long.toString((long) number);
    }
    if (number == 0 || !Double.isFinite(number)) {
      return number == 0 ? "-0" : Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    if (Math.abs(number) >= 1e-3 && Math.abs(number) < 1e4) {
      return Double.toString(number);
    }
    BigDecimal shortest = BigDecimal.valueOf(number).stripTrailingZeros();
    int digits = shortest.precision();
    int scale = shortest.scale();
    int exponent = digits - scale - 1;
    if (scale <= 0 ? exponent < digits + 7 : scale < 7 || Math.abs(exponent) < 4) {
      return shortest.toPlainString();
    }
    return shortest.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e" : "e+")
        + exponent;
  }

  /** Whether the number is written as the long that it equals. */
  static boolean isWhole(double number) {
    return Math.abs(number) <= MAX_WHOLE && Double.compare((double) (long) number, number) == 0;
  }

  private static double parseUnusual(Slice text) {
    if (text.is("-INF") || text.is("-INFINITY")) {
      return Double.NEGATIVE_INFINITY;
    } else if (text.is("+INF") || text.is("INF") || text.is("+INFINITY") || text.is("INFINITY")) {
      return Double.POSITIVE_INFINITY;
    } else if (text.byteAt(0) > '9') { // an option such as NX, which is not worth a string
      return Double.NaN;
    }
    String string = text.toString();
    return DECIMAL.matcher(string).matches() ? Double.parseDouble(string) : Double.NaN;
  }

  static double parseHexadecimal(String text) {
    double number =
        Double.parseDouble(text.contains("p") || text.contains("P") ? text : text + "p0");
    return Double.isInfinite(number) ? Double.NaN : number;
  }
}
