package dev.mayfly.lua.compiler;

import static dev.mayfly.lua.value.NumberParser.isDigit;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.NumberParser;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Splits source into tokens, one at a time, and words syntax errors as Lua does. */
final class Lexer {
  private static final int END_OF_SOURCE = -1;
  private static final int LONGEST_QUOTE = 1024;

  private final byte[] source;
  private final String chunk;

  /** Equal constants are one object, so that tables find most keys by identity. */
  private final Map<String, LuaString> strings = new HashMap<>();

  private final Map<String, LuaString> knownKeys;

  private int at;
  private int line = 1;
  private int previousLine = 1;
  private Token token = Token.EOF;
  private String text = "";
  private @Nullable Object value;

  Lexer(byte[] source, String chunk, Map<String, LuaString> knownKeys) {
    this.knownKeys = knownKeys;
    this.source = source;
    this.chunk = chunk;
    advance();
  }

  Token token() {
    return token;
  }

  /** The number or string that the current token spells. */
  @Nullable Object value() {
    return value;
  }

  int line() {
    return line;
  }

  /** The line on which the last consumed token ends. */
  int previousLine() {
    return previousLine;
  }

  void advance() {
    previousLine = line;
    skipSpaceAndComments();
    token = scan();
  }

  boolean accept(Token wanted) {
    boolean found = token == wanted;
    if (found) {
      advance();
    }
    return found;
  }

  void expect(Token wanted) {
    if (!accept(wanted)) {
      throw error("'" + wanted.text + "' expected");
    }
  }

  /** Consumes the token that closes what {@code opener} began on {@code openLine}. */
  void close(Token closer, Token opener, int openLine) {
    if (token != closer && openLine != line) {
      throw error(
          "'"
              + closer.text
              + "' expected (to close '"
              + opener.text
              + "' at line "
              + openLine
              + ")");
    }
    expect(closer);
  }

  String name() {
    String name = text;
    expect(Token.NAME);
    return name;
  }

  LuaString intern(String string) {
    LuaString known = knownKeys.get(string);
    return known != null ? known : strings.computeIfAbsent(string, LuaString::of);
  }

  /** Whether the token after the current one is {@code =}. */
  boolean isFollowedByAssignment() {
    int savedAt = at;
    int savedLine = line;
    skipSpaceAndComments();
    boolean found = peek(0) == '=' && peek(1) != '=';
    at = savedAt;
    line = savedLine;
    return found;
  }

  LuaError error(String message) {
    return errorNear(message, text);
  }

  LuaError limitError(String message) {
    return LuaError.of(LuaString.of(chunk + ":" + line + ": " + message));
  }

  private LuaError errorNear(String message, String near) {
    int nul = near.indexOf('\0');
    int shown = Math.min(nul < 0 ? near.length() : nul, LONGEST_QUOTE);
    return limitError(message + " near '" + near.substring(0, shown) + "'");
  }

  private int peek(int ahead) {
    return at + ahead < source.length ? source[at + ahead] & 0xff : END_OF_SOURCE;
  }

  private String since(int start) {
    return new String(source, start, at - start, ISO_8859_1);
  }

  private static boolean isNewline(int c) {
    return c == '\n' || c == '\r';
  }

  private static boolean isNamePart(int c) {
    return c == '_' || isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  }

  private void skipNewline() {
    at += isNewline(peek(1)) && peek(1) != peek(0) ? 2 : 1;
    line++;
  }

  private void skipSpaceAndComments() {
    while (true) {
      if (isNewline(peek(0))) {
        skipNewline();
      } else if (NumberParser.isSpace(peek(0))) {
        at++;
      } else if (peek(0) == '-' && peek(1) == '-') {
        at += 2;
        skipComment();
      } else {
        return;
      }
    }
  }

  private void skipComment() {
    if (peek(0) == '[' && peek(bracketLevel() + 1) == '[') {
      readLongText("comment");
      return;
    }
    while (peek(0) != END_OF_SOURCE && !isNewline(peek(0))) {
      at++;
    }
  }

  private Token scan() {
    int start = at;
    int c = peek(0);
    if (c == END_OF_SOURCE) {
      text = Token.EOF.text;
      return Token.EOF;
    }
    if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
      return scanNumber();
    }
    if (isNamePart(c)) {
      while (isNamePart(peek(0))) {
        at++;
      }
      text = since(start);
      return Token.spelled(text, Token.NAME);
    }
    if (c == '"' || c == '\'') {
      String contents = readQuoted((char) c);
      text = (char) c + contents + (char) c;
      value = intern(contents);
      return Token.STRING;
    }
    if (c == '[' && (peek(1) == '[' || peek(1) == '=')) {
      return scanLongString();
    }
    at++;
    if (c == '.') {
      while (peek(0) == '.' && at - start < 3) {
        at++;
      }
    } else if (peek(0) == '=' && "=~<>".indexOf(c) >= 0) {
      at++;
    }
    text = c < ' ' || c == 127 ? "char(" + c + ")" : since(start);
    return Token.spelled(text, Token.UNKNOWN);
  }

  private Token scanNumber() {
    int start = at;
    while (isDigit(peek(0)) || peek(0) == '.') {
      at++;
    }
    if ((peek(0) | 0x20) == 'e') {
      at += peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    }
    while (isNamePart(peek(0))) {
      at++;
    }
    text = since(start);
    value = NumberParser.parse(Arrays.copyOfRange(source, start, at));
    if (value == null) {
      throw error("malformed number");
    }
    return Token.NUMBER;
  }

  private Token scanLongString() {
    int start = at;
    int level = bracketLevel();
    if (peek(level + 1) != '[') {
      throw errorNear("invalid long string delimiter", "[" + "=".repeat(level));
    }
    value = intern(readLongText("string"));
    text = since(start);
    return Token.STRING;
  }

  /** The number of equals signs after the bracket at the current position. */
  private int bracketLevel() {
    int level = 0;
    while (peek(level + 1) == '=') {
      level++;
    }
    return level;
  }

  private String readLongText(String what) {
    int level = bracketLevel();
    at += level + 2;
    if (isNewline(peek(0))) {
      skipNewline();
    }
    StringBuilder contents = new StringBuilder();
    while (!(peek(0) == ']' && bracketLevel() == level && peek(level + 1) == ']')) {
      if (peek(0) == END_OF_SOURCE) {
        throw errorNear("unfinished long " + what, Token.EOF.text);
      } else if (isNewline(peek(0))) {
        skipNewline();
        contents.append('\n');
      } else {
        contents.append((char) (source[at++] & 0xff));
      }
    }
    at += level + 2;
    return contents.toString();
  }

  private String readQuoted(char quote) {
    StringBuilder contents = new StringBuilder();
    at++;
    for (int c = peek(0); c != quote; c = peek(0)) {
      if (c == END_OF_SOURCE || isNewline(c)) {
        String near = isNewline(c) ? quote + contents.toString() : Token.EOF.text;
        throw errorNear("unfinished string", near);
      }
      at++;
      int meant = c == '\\' ? readEscape() : c;
      if (meant > 0xff) {
        throw errorNear("escape sequence too large", quote + contents.toString());
      }
      contents.append((char) meant);
    }
    at++;
    return contents.toString();
  }

  private int readEscape() {
    int c = peek(0);
    if (isNewline(c)) {
      skipNewline();
      return '\n';
    }
    if (isDigit(c)) {
      int code = 0;
      for (int digits = 0; digits < 3 && isDigit(peek(0)); digits++) {
        code = code * 10 + source[at++] - '0';
      }
      return code;
    }
    at++;
    int named = "abtnvfr".indexOf(c);
    return named < 0 ? c : 7 + named; // ASCII has these controls in this order, from BEL on.
  }
}
