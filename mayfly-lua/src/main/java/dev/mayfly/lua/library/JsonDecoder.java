package dev.mayfly.lua.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.lua.library.JsonLibrary.Setting;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.NumberParser;
import dev.mayfly.lua.value.Values;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** One call of {@code cjson.decode}. */
final class JsonDecoder {
  static final String ESCAPED = "\"\\/\b\f\n\r\t";
  static final String ESCAPE_LETTERS = "\"\\/bfnrt";

  private static final String PUNCTUATION = "{}[]:,\0";
  private static final List<String> PUNCTUATION_NAMES =
      List.of(
          "T_OBJ_BEGIN", "T_OBJ_END", "T_ARR_BEGIN", "T_ARR_END", "T_COLON", "T_COMMA", "T_END");

  private final Budget budget;
  private final JsonLibrary settings;
  private final byte[] text;
  private final NumberParser numbers = new NumberParser();
  private int at;

  /** What the grammar allows at the token being read, for the error message. */
  private String expected = "value";

  JsonDecoder(Budget budget, JsonLibrary settings, byte[] text) {
    this.budget = budget;
    this.settings = settings;
    this.text = text;
  }

  Object decode() {
    if (text.length >= 2 && (text[0] == 0 || text[1] == 0)) {
      throw LuaError.raised("JSON parser does not support UTF-16 or UTF-32");
    }
    budget.spend(text.length);
    Object value = value(0);
    if (peek() != 0) {
      throw unexpected("the end");
    }
    return value;
  }

  /** Skips white space, and returns the byte that follows it. */
  private int peek() {
    int c = NumberParser.at(text, at);
    while (c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r')) {
      c = NumberParser.at(text, ++at);
    }
    return c;
  }

  private boolean accept(char punctuation) {
    boolean found = peek() == punctuation;
    at += found ? 1 : 0;
    return found;
  }

  private Object value(int depth) {
    budget.tick();
    int c = peek();
    if (c != '{' && c != '[') {
      return scalar(c);
    }
    at++;
    if (depth >= Math.min(settings.get(Setting.DECODE_DEPTH), JsonLibrary.MAX_DEPTH)) {
      throw LuaError.raised(
          "Found too many nested data structures (" + (depth + 1) + ") at character " + at);
    }
    return c == '{' ? object(depth + 1) : array(depth + 1);
  }

  private LuaTable object(int depth) {
    LuaTable table = new LuaTable();
    if (accept('}')) {
      return table;
    }
    do {
      if (peek() != '"') {
        throw unexpected("object key string");
      }
      LuaString key = string("object key string");
      if (!accept(':')) {
        throw unexpected("colon");
      }
      table.set(key, value(depth));
    } while (accept(','));
    if (!accept('}')) {
      throw unexpected("comma or object end");
    }
    return table;
  }

  private LuaTable array(int depth) {
    LuaTable table = new LuaTable();
    if (accept(']')) {
      return table;
    }
    int length = 0;
    do {
      table.set(++length, value(depth));
    } while (accept(','));
    if (!accept(']')) {
      throw unexpected("comma or array end");
    }
    return table;
  }

  private Object scalar(int c) {
    if (c == '"') {
      return string(expected);
    } else if (NumberParser.isDigit(c) || c == '-') {
      return number(isInvalidNumber());
    } else if (acceptWord("true")) {
      return true;
    } else if (acceptWord("false")) {
      return false;
    } else if (acceptWord("null")) {
      return JsonNull.INSTANCE;
    } else if (isInvalidNumber() && settings.get(Setting.DECODE_INVALID) == 1) {
      return number(false);
    }
    throw PUNCTUATION.indexOf(c) >= 0 ? unexpected(expected) : failure(expected, "invalid token");
  }

  private boolean acceptWord(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (NumberParser.at(text, at + i) != word.charAt(i)) {
        return false;
      }
    }
    at += word.length();
    return true;
  }

  /** Whether what starts here is a number to C but not to JSON. */
  private boolean isInvalidNumber() {
    int start = NumberParser.at(text, at) == '-' ? at + 1 : at;
    int first = NumberParser.at(text, start);
    if (NumberParser.isDigit(first)) {
      int second = NumberParser.at(text, start + 1);
      return first == '0' && (NumberParser.isDigit(second) || (second | 0x20) == 'x');
    }
    return NumberParser.at(text, at) == '+'
        || NumberParser.hasWord(text, start, "inf")
        || NumberParser.hasWord(text, start, "nan");
  }

  private Object number(boolean invalid) {
    double number = numbers.read(text, at);
    if (numbers.end() == at || (invalid && settings.get(Setting.DECODE_INVALID) == 0)) {
      throw failure(expected, "invalid number");
    }
    at = numbers.end();
    return number;
  }

  private LuaString string(String role) {
    int start = ++at;
    skipPlainBytes();
    if (NumberParser.at(text, at) == '"') {
      return LuaString.copyOf(text, start, at++);
    }
    Buffer out = new Buffer(budget, at - start + 16).add(text, start, at);
    while (NumberParser.at(text, at) == '\\') {
      unescape(out, role);
      start = at;
      skipPlainBytes();
      out.add(text, start, at);
    }
    if (NumberParser.at(text, at) != '"') {
      throw failure(role, "unexpected end of string");
    }
    at++;
    return out.build();
  }

  private void skipPlainBytes() {
    int end = at;
    while (end < text.length && text[end] != '"' && text[end] != '\\' && text[end] != 0) {
      end++;
    }
    at = end;
  }

  private void unescape(Buffer out, String role) {
    int letter = NumberParser.at(text, at + 1);
    if (letter != 'u') {
      if (ESCAPE_LETTERS.indexOf(letter) < 0) {
        throw failure(role, "invalid escape code");
      }
      out.add(ESCAPED.charAt(ESCAPE_LETTERS.indexOf(letter)));
      at += 2;
      return;
    }
    int unit = codeUnit(at);
    int low = unit >= 0 && Character.isHighSurrogate((char) unit) ? codeUnit(at + 6) : -1;
    boolean paired = low >= 0 && Character.isLowSurrogate((char) low);
    if (unit < 0 || (Character.isSurrogate((char) unit) && !paired)) {
      throw failure(role, "invalid unicode escape code");
    }
    int codePoint = paired ? Character.toCodePoint((char) unit, (char) low) : unit;
    out.add(LuaString.wrap(Character.toString(codePoint).getBytes(UTF_8)));
    at += paired ? 12 : 6;
  }

  /** The UTF-16 unit of the six-byte escape at {@code from}, or -1. */
  private int codeUnit(int from) {
    if (from + 6 > text.length || text[from] != '\\' || text[from + 1] != 'u') {
      return -1;
    }
    String digits = new String(text, from + 2, 4, ISO_8859_1);
    return digits.chars().allMatch(HexFormat::isHexDigit) ? HexFormat.fromHexDigits(digits) : -1;
  }

  /**
   * Names the token that stands where {@code wanted} should. A malformed one fails as it is read.
   */
  private LuaError unexpected(String wanted) {
    int c = peek();
    if (PUNCTUATION.indexOf(c) >= 0) {
      return failure(wanted, PUNCTUATION_NAMES.get(PUNCTUATION.indexOf(c)));
    }
    int start = at;
    expected = wanted;
    Object found = scalar(c);
    at = start;
    String type = found == JsonNull.INSTANCE ? "null" : Values.typeName(found);
    return failure(wanted, "T_" + type.toUpperCase(Locale.ROOT));
  }

  private LuaError failure(String wanted, String found) {
    return LuaError.raised(
        "Expected " + wanted + " but found " + found + " at character " + (at + 1));
  }
}
