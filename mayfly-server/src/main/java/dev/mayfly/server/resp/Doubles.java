package dev.mayfly.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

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
  public static final int MAX_LENGTH = 48;

  /** Text this short can neither overflow nor underflow. */
  private static final int MAX_LENGTH_IN_RANGE = 4;

  private static final long MAX_EXACT = 1L << 53;
  private static final long MAX_MANTISSA = 1L << 62;
  private static final int NO_EXPONENT = -1000;

  /** Far more than the relative error of a quotient's remainder, which takes two roundings. */
  private static final double REST_ERROR = 0x1p-40;

  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power <= 1e22, power -> power * 10).toArray();

  private static final int FRACTION_BITS = 52;

  /** So many digits tell any two doubles apart. */
  private static final int MAX_DIGITS = 17;

  private static final long EIGHT_DIGITS = 100_000_000;
  private static final long[] SCALES =
      LongStream.iterate(1, scale -> scale * 10).limit(19).toArray();

  /** With more, Valkey may write an exponent. */
  private static final int MAX_PLAIN_DECIMALS = 6;

  private static final int MAX_PLAIN_ZEROS = 7;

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
      if (digit >= 0 && digit <= 9 && mantissa < MAX_MANTISSA / 10) {
        mantissa = mantissa * 10 + digit;
      } else if (array[at] == '.' && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    if (at - first == (point < 0 ? 0 : 1)) {
      return parseWord(text);
    }
    int exponent = (point < 0 ? 0 : point + 1 - at) + (at < end ? exponentAt(array, at, end) : 0);
    double size = exponent == 0 ? (double) mantissa : scale(mantissa, exponent);
    if (Double.isNaN(size)) {
      String string = text.toString();
      return DECIMAL.matcher(string).matches() ? Double.parseDouble(string) : Double.NaN;
    }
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
  public static int write(double number, byte[] target) {
    if (isWhole(number)) {
      return Decimal.write((long) number, target, 0);
    }
    target[0] = '-';
    int end = writeFraction(Math.abs(number), target, number < 0 ? 1 : 0);
    return end != 0 ? end : writeUnusual(number, target);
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
    byte[] text = new byte[MAX_LENGTH];
    return new String(text, 0, write(number, text), ISO_8859_1);
  }

  /** Whether the number is written as the long that it equals. */
  static boolean isWhole(double number) {
    return Math.abs(number) <= MAX_WHOLE && Double.compare((double) (long) number, number) == 0;
  }

  private static double parseWord(Slice text) {
    if (text.is("-INF") || text.is("-INFINITY")) {
      return Double.NEGATIVE_INFINITY;
    }
    boolean infinite =
        text.is("+INF") || text.is("INF") || text.is("+INFINITY") || text.is("INFINITY");
    return infinite ? Double.POSITIVE_INFINITY : Double.NaN;
  }

  /** The exponent that the rest of a text is, if a short one; otherwise one far out of range. */
  private static int exponentAt(byte[] array, int letter, int end) {
    int at = letter + 1;
    boolean negative = at < end && array[at] == '-';
    at += negative || (at < end && array[at] == '+') ? 1 : 0;
    if ((array[letter] != 'e' && array[letter] != 'E') || at == end || end - at > 2) {
      return NO_EXPONENT;
    }
    int exponent = 0;
    for (; at < end; at++) {
      if (array[at] < '0' || array[at] > '9') {
        return NO_EXPONENT;
      }
      exponent = exponent * 10 + array[at] - '0';
    }
    return negative ? -exponent : exponent;
  }

  /** The double nearest to mantissa x 10^exponent, or NaN where doubles alone cannot tell. */
  private static double scale(long mantissa, int exponent) {
    if (Math.abs(exponent) >= POWERS_OF_TEN.length) {
      return Double.NaN;
    }
    double power = POWERS_OF_TEN[Math.abs(exponent)];
    double rounded = (double) mantissa;
    if (mantissa <= MAX_EXACT) { // one operation on exact numbers is rounded correctly
      return exponent < 0 ? rounded / power : rounded * power;
    } else if (exponent > 0) {
      return Double.NaN;
    }
    double quotient = rounded / power;
    double rest =
        (Math.fma(-quotient, power, rounded) + (double) (mantissa - (long) rounded)) / power;
    double nearest = quotient + rest * (1 + REST_ERROR);
    return nearest == quotient + rest * (1 - REST_ERROR) ? nearest : Double.NaN;
  }

  /**
   * Writes the fewest digits that lie nearer to a number than to its neighbours, all three scaled
   * to integers. Returns where they end, or 0 if the number is too large or too small for that.
   */
  private static int writeFraction(double size, byte[] target, int start) {
    int exponent = Math.getExponent(size);
    int shift = FRACTION_BITS + 1 - exponent;
    if (shift < 2 || shift >= Long.SIZE) {
      return 0;
    }
    long halfSteps = (long) Math.scalb(size, shift);
    int wholeDigits = ((exponent * 1233) >> 12) + 1; // by log10(2), and perhaps one too few
    int decimals = Math.min(MAX_DIGITS - wholeDigits, SCALES.length - 1);
    long scale = SCALES[decimals];
    long below = multiplyAndShift(halfSteps - 1, scale, shift);
    long above = multiplyAndShift(halfSteps + 1, scale, shift);
    if (below == above) {
      return 0;
    }
    int dropped = 0;
    for (; above / EIGHT_DIGITS > below / EIGHT_DIGITS; dropped += 8) {
      above /= EIGHT_DIGITS;
      below /= EIGHT_DIGITS;
    }
    for (; above / 10 > below / 10; dropped++) {
      above /= 10;
      below /= 10;
    }
    long units = above;
    if (above - below > 1) { // of several, take the nearest, and the even one in a tie
      long unit = 2 * SCALES[dropped];
      long raised = multiplyAndShift(halfSteps, scale, shift - 1) + SCALES[dropped];
      boolean exact = Long.numberOfTrailingZeros(halfSteps) + decimals >= shift - 1;
      units = raised / unit & (exact && raised % unit == 0 ? ~1L : -1L);
    }
    return layOut(units, decimals - dropped, target, start);
  }

  private static long multiplyAndShift(long left, long right, int shift) {
    return Math.multiplyHigh(left, right) << (Long.SIZE - shift) | (left * right) >>> shift;
  }

  /** Takes the digits from the JDK's text, and lays them out as Valkey does. */
  private static int writeUnusual(double number, byte[] target) {
    if (number == 0 || !Double.isFinite(number)) {
      Slice word =
          Slice.of(number == 0 ? "-0" : Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf");
      word.read(0, target, 0, word.length());
      return word.length();
    }
    String text = Double.toString(Math.abs(number));
    int letter = text.indexOf('E');
    int end = letter < 0 ? text.length() : letter;
    int point = text.indexOf('.');
    long units = 0;
    for (int i = 0; i < end; i++) {
      units = i == point ? units : units * 10 + text.charAt(i) - '0';
    }
    int decimals =
        end - point - 1 - (letter < 0 ? 0 : Integer.parseInt(text, letter + 1, text.length(), 10));
    for (; units % 10 == 0; units /= 10) {
      decimals--;
    }
    return layOut(units, decimals, target, number < 0 ? 1 : 0);
  }

  /** Writes units x 10^-decimals, and returns where it ends. */
  private static int layOut(long units, int decimals, byte[] target, int start) {
    int end = Decimal.write(units, target, start);
    int exponent = end - start - decimals - 1;
    if (decimals <= 0 && -decimals <= MAX_PLAIN_ZEROS) {
      Arrays.fill(target, end, end - decimals, (byte) '0');
      return end - decimals;
    } else if (decimals > 0 && (decimals <= MAX_PLAIN_DECIMALS || Math.abs(exponent) < 4)) {
      int zeros = Math.max(0, -exponent);
      if (zeros > 0) {
        System.arraycopy(target, start, target, start + zeros, end - start);
        Arrays.fill(target, start, start + zeros, (byte) '0');
      }
      return insertPoint(target, end + zeros - decimals, end + zeros);
    }
    end = end - start > 1 ? insertPoint(target, start + 1, end) : end;
    target[end++] = 'e';
    target[end++] = (byte) (exponent < 0 ? '-' : '+');
    return Decimal.write(Math.abs(exponent), target, end);
  }

  private static int insertPoint(byte[] target, int point, int end) {
    System.arraycopy(target, point, target, point + 1, end - point);
    target[point] = '.';
    return end + 1;
  }

  static double parseHexadecimal(String text) {
    double number =
        Double.parseDouble(text.contains("p") || text.contains("P") ? text : text + "p0");
    return Double.isInfinite(number) ? Double.NaN : number;
  }
}
