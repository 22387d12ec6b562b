package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.NumberParser;
import dev.mayfly.lua.value.NumberPrinter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One call of {@code string.format}, with the conversions of C's {@code printf}. */
final class StringFormatter {
  private static final String FLAGS = "-+ #0";
  private static final int NO_PRECISION = -1;

  /** Lua copies a string of this length whole, rather than through printf, which stops at a NUL. */
  private static final int LONG_STRING = 100;

  private final @Nullable Object[] args;
  private final byte[] format;
  private final Buffer out;
  private int at;
  private int flags;
  private int width;
  private int precision;

  StringFormatter(Budget budget, @Nullable Object[] args) {
    this.args = args;
    this.format = Args.string(args, 0).bytes();
    this.out = new Buffer(budget, format.length + 24);
  }

  LuaString format() {
    int argument = 0;
    while (at < format.length) {
      byte c = format[at++];
      if (c != '%') {
        out.add(c);
      } else if (peek() == '%') {
        out.add(format[at++]);
      } else {
        Args.check(++argument < args.length, argument, "no value");
        readSpecification();
        int conversion = peek();
        at++;
        convert(conversion, argument);
      }
    }
    return out.build();
  }

  private int peek() {
    return NumberParser.at(format, at);
  }

  private boolean has(char flag) {
    return flags != 0 && (flags & 1 << FLAGS.indexOf(flag)) != 0;
  }

  private void readSpecification() {
    int start = at;
    for (flags = 0; peek() <= '0' && FLAGS.indexOf(peek()) >= 0; at++) {
      flags |= 1 << FLAGS.indexOf(peek());
    }
    if (at - start > FLAGS.length()) {
      throw LuaError.raised("invalid format (repeated flags)");
    }
    width = readTwoDigits();
    precision = NO_PRECISION;
    if (peek() == '.') {
      at++;
      precision = readTwoDigits();
    }
    if (NumberParser.isDigit(peek())) {
      throw LuaError.raised("invalid format (width or precision too long)");
    }
  }

  private int readTwoDigits() {
    int value = 0;
    for (int i = 0; i < 2 && NumberParser.isDigit(peek()); i++) {
      value = value * 10 + format[at++] - '0';
    }
    return value;
  }

  private void convert(int conversion, int argument) {
    switch (conversion) {
      case 'd', 'i' -> {
        long value = Args.wide(args, argument);
        integer(sign(value < 0), Long.toUnsignedString(Math.abs(value)));
      }
      case 'u', 'o', 'x', 'X' ->
          unsigned(conversion, CTypes.toUnsigned(Args.number(args, argument)));
      case 'e', 'E', 'f', 'g', 'G' -> floating(conversion, Args.number(args, argument));
      case 'c' -> character((int) Args.number(args, argument) & 0xff);
      case 's' -> string(Args.string(args, argument));
      case 'q' -> quote(Args.string(args, argument).bytes());
      default -> {
        String shown = conversion == 0 ? "" : Character.toString(conversion);
        throw LuaError.raised("invalid option '%" + shown + "' to 'format'");
      }
    }
  }

  private String sign(boolean negative) {
    if (negative) {
      return "-";
    }
    return has('+') ? "+" : has(' ') ? " " : "";
  }

  private void unsigned(int conversion, long value) {
    boolean marked = has('#') && value != 0;
    switch (conversion) {
      case 'u' -> integer("", Long.toUnsignedString(value));
      case 'x' -> integer(marked ? "0x" : "", Long.toHexString(value));
      case 'X' -> integer(marked ? "0X" : "", Long.toHexString(value).toUpperCase(Locale.ROOT));
      default -> {
        precision = has('#') && precision == 0 ? 1 : precision;
        integer("", (marked ? "0" : "") + Long.toOctalString(value));
      }
    }
  }

  private void integer(String prefix, String digits) {
    if (precision == NO_PRECISION) {
      pad(prefix, digits, has('0'));
    } else {
      String kept = digits.equals("0") ? "" : digits;
      pad(prefix, "0".repeat(Math.max(precision - kept.length(), 0)) + kept, false);
    }
  }

  private void floating(int conversion, double value) {
    double magnitude = Math.abs(value);
    int digits = precision == NO_PRECISION ? 6 : precision;
    String text;
    if (!Double.isFinite(value)) {
      text = NumberPrinter.word(value);
    } else if (conversion == 'f') {
      text = NumberPrinter.fixed(magnitude, digits, has('#'));
    } else if (conversion == 'e' || conversion == 'E') {
      text = NumberPrinter.scientific(magnitude, digits, has('#'));
    } else {
      text = NumberPrinter.general(magnitude, digits, has('#'));
    }
    String cased = conversion < 'a' ? text.toUpperCase(Locale.ROOT) : text;
    pad(sign(NumberPrinter.isNegative(value)), cased, has('0') && Double.isFinite(value));
  }

  private void pad(String prefix, String body, boolean withZeros) {
    int missing = width - prefix.length() - body.length();
    if (has('-')) {
      out.add(prefix).add(body).repeat(' ', missing);
    } else if (withZeros) {
      out.add(prefix).repeat('0', missing).add(body);
    } else {
      out.repeat(' ', missing).add(prefix).add(body);
    }
  }

  private void character(int code) {
    if (code != 0) {
      pad("", Character.toString(code), false);
    } else if (!has('-')) {
      out.repeat(' ', width - 1);
    }
  }

  private void string(LuaString given) {
    boolean whole = precision == NO_PRECISION && given.length() >= LONG_STRING;
    LuaString text = whole ? given : CTypes.untilNul(given);
    int length = precision == NO_PRECISION ? text.length() : Math.min(precision, text.length());
    out.repeat(' ', has('-') ? 0 : width - length).add(text.bytes(), 0, length);
    out.repeat(' ', has('-') ? width - length : 0);
  }

  private void quote(byte[] text) {
    out.add('"');
    for (byte c : text) {
      switch (c) {
        case '"', '\\', '\n' -> out.add('\\').add(c);
        case '\r' -> out.add("\\r");
        case 0 -> out.add("\\000");
        default -> out.add(c);
      }
    }
    out.add('"');
  }
}
