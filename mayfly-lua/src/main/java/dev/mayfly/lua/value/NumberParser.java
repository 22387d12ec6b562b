package dev.mayfly.lua.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads numbers as C's {@code strtod} does: decimal, hexadecimal, {@code inf} and {@code nan}. */
public final class NumberParser {
  private static final int EXACT_DIGITS = 15;

  private int end;

  /** The number that all of {@code text} spells, apart from spaces around it. */
  public static @Nullable Double parse(byte[] text) {
    NumberParser parser = new NumberParser();
    int start = skipSpaces(text, 0);
    double number = parser.read(text, start);
    return parser.end > start && at(text, skipSpaces(text, parser.end)) == 0 ? number : null;
  }

  public static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  public static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  public static int skipSpaces(byte[] text, int from) {
    int at = from;
    while (isSpace(at(text, at))) {
      at++;
    }
    return at;
  }

  /** The unsigned byte at {@code index}, or 0 past the end, as in a C string. */
  public static int at(byte[] text, int index) {
    return index < text.length ? text[index] & 0xff : 0;
  }

  /** Whether the lower-case {@code word} stands at {@code from}, in any letter case. */
  public static boolean hasWord(byte[] text, int from, String word) {
    for (int i = 0; i < word.length(); i++) {
      if ((at(text, from + i) | 0x20) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Where the last number read ends, which is where it starts if there was none. */
  public int end() {
    return end;
  }

  /** Reads the longest number that starts at {@code start}. */
  public double read(byte[] text, int start) {
    int sign = at(text, start);
    int from = sign == '-' || sign == '+' ? start + 1 : start;
    double magnitude = readDecimal(text, from);
    if (end == from || (at(text, end) | 0x20) == 'x') {
      magnitude = readUnusual(text, from, magnitude);
    }
    if (end == from) {
      end = start;
    }
    return sign == '-' ? -magnitude : magnitude;
  }

  private double readDecimal(byte[] text, int from) {
    long digits = 0;
    int count = 0;
    int point = -1;
    int at = from;
    for (; at < text.length; at++) {
      if (isDigit(text[at])) {
        digits = digits * 10 + (text[at] - '0');
        count++;
      } else if (text[at] == '.' && point < 0) {
        point = count;
      } else {
        break;
      }
    }
    end = count == 0 ? from : skipExponent(text, at, 'e');
    if (count > EXACT_DIGITS || end > at) {
      return Double.parseDouble(new String(text, from, end - from, ISO_8859_1));
    }
    // Both operands are exact, so the division rounds correctly.
    return point < 0 ? (double) digits : digits / NumberPrinter.powerOfTen(count - point);
  }

  private double readUnusual(byte[] text, int from, double otherwise) {
    if (hasWord(text, from, "inf")) {
      end = from + (hasWord(text, from, "infinity") ? 8 : 3);
      return Double.POSITIVE_INFINITY;
    }
    if (hasWord(text, from, "nan")) {
      end = from + 3;
      return Double.NaN;
    }
    if (end != from + 1 || text[from] != '0') {
      return otherwise;
    }
    int point = skipHexDigits(text, from + 2);
    boolean hasPoint = at(text, point) == '.';
    int digitsEnd = hasPoint ? skipHexDigits(text, point + 1) : point;
    if (digitsEnd == from + (hasPoint ? 3 : 2)) {
      return otherwise;
    }
    end = skipExponent(text, digitsEnd, 'p');
    String spelled = new String(text, from, end - from, ISO_8859_1);
    return Double.parseDouble(end == digitsEnd ? spelled + "p0" : spelled);
  }

  private static int skipHexDigits(byte[] text, int from) {
    int at = from;
    while (HexFormat.isHexDigit(at(text, at))) {
      at++;
    }
    return at;
  }

  private static int skipExponent(byte[] text, int from, char letter) {
    if ((at(text, from) | 0x20) != letter) {
      return from;
    }
    int sign = at(text, from + 1);
    int digits = sign == '-' || sign == '+' ? from + 2 : from + 1;
    int at = digits;
    while (isDigit(at(text, at))) {
      at++;
    }
    return at == digits ? from : at;
  }
}
