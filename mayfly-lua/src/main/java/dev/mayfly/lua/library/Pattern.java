package dev.mayfly.lua.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.NumberParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A Lua pattern, parsed into steps. A class of characters is a table of 256 flags. A malformed part
 * becomes a step that fails, because Lua reports it only if matching gets that far.
 */
final class Pattern {
  enum Kind {
    ONE,
    OPTIONAL,
    LONGEST,
    SHORTEST,
    OPEN,
    POSITION,
    CLOSE,
    BACK_REFERENCE,
    BALANCED,
    FRONTIER,
    END,
    MALFORMED
  }

  /** {@code text} is a balanced pair, a back reference's digit or the complaint. */
  @SuppressWarnings("ArrayRecordComponent")
  record Step(Kind kind, boolean[] set, String text) {}

  private static final boolean[] NO_SET = {};
  private static final boolean[] ANY = setOf(_ -> true);
  private static final boolean[][] LITERALS = new boolean[256][];
  private static final boolean[][] ESCAPED = new boolean[256][];

  static {
    Arrays.setAll(LITERALS, literal -> setOf(c -> c == literal));
    Arrays.setAll(ESCAPED, Pattern::escapedSet);
  }

  final LuaString source;
  final boolean anchored;
  final Step[] steps;

  private final byte[] text;
  private final List<Step> parsed = new ArrayList<>();
  private int at;

  /** In {@code gmatch} a leading caret is a literal, so there {@code mayAnchor} is false. */
  Pattern(LuaString source, boolean mayAnchor) {
    this.source = source;
    this.text = source.bytes();
    this.anchored = mayAnchor && peek(0) == '^';
    at = anchored ? 1 : 0;
    try {
      while (peek(0) != 0) {
        parseStep();
      }
    } catch (LuaError e) {
      parsed.add(new Step(Kind.MALFORMED, NO_SET, e.getMessage()));
    }
    this.steps = parsed.toArray(Step[]::new);
  }

  private int peek(int ahead) {
    return NumberParser.at(text, at + ahead);
  }

  private void add(Kind kind, int length, String detail) {
    parsed.add(new Step(kind, NO_SET, detail));
    at += length;
  }

  private void parseStep() {
    int c = peek(0);
    int escaped = c == '%' ? peek(1) : 0;
    if (c == '(') {
      add(peek(1) == ')' ? Kind.POSITION : Kind.OPEN, peek(1) == ')' ? 2 : 1, "");
    } else if (c == ')') {
      add(Kind.CLOSE, 1, "");
    } else if (c == '$' && peek(1) == 0) {
      add(Kind.END, 1, "");
    } else if (NumberParser.isDigit(escaped)) {
      add(Kind.BACK_REFERENCE, 2, Character.toString(escaped));
    } else if (escaped == 'b') {
      require(peek(2) != 0 && peek(3) != 0, "unbalanced pattern");
      add(Kind.BALANCED, 4, new String(text, at + 2, 2, ISO_8859_1));
    } else if (escaped == 'f') {
      at += 2;
      require(peek(0) == '[', "missing '[' after '%f' in pattern");
      parsed.add(new Step(Kind.FRONTIER, parseSet(), ""));
    } else {
      parseRepetition(parseSet());
    }
  }

  private void parseRepetition(boolean[] set) {
    Kind kind =
        switch (peek(0)) {
          case '?' -> Kind.OPTIONAL;
          case '*', '+' -> Kind.LONGEST;
          case '-' -> Kind.SHORTEST;
          default -> Kind.ONE;
        };
    if (kind != Kind.ONE && text[at++] == '+') {
      parsed.add(new Step(Kind.ONE, set, ""));
    }
    parsed.add(new Step(kind, set, ""));
  }

  private boolean[] parseSet() {
    int c = text[at++] & 0xff;
    if (c == '%') {
      require(peek(0) != 0, "malformed pattern (ends with '%')");
      return ESCAPED[text[at++] & 0xff];
    }
    if (c == '[') {
      return parseBrackets();
    }
    return c == '.' ? ANY : LITERALS[c];
  }

  private boolean[] parseBrackets() {
    boolean negated = peek(0) == '^';
    at += negated ? 1 : 0;
    int length = 0;
    do {
      require(peek(length) != 0, "malformed pattern (missing ']')");
      length += peek(length) == '%' && peek(length + 1) != 0 ? 2 : 1;
    } while (peek(length) != ']');
    boolean[] members = new boolean[256];
    for (int i = 0; i < length; i++) {
      int first = peek(i);
      if (first == '%') {
        boolean[] included = ESCAPED[peek(++i)];
        for (int c = 0; c < members.length; c++) {
          members[c] |= included[c];
        }
      } else if (peek(i + 1) == '-' && i + 2 < length) {
        i += 2;
        Arrays.fill(members, first, Math.max(first, peek(i) + 1), true);
      } else {
        members[first] = true;
      }
    }
    at += length + 1;
    return negated ? setOf(c -> !members[c]) : members;
  }

  private static void require(boolean wellFormed, String complaint) {
    if (!wellFormed) {
      throw LuaError.raised(complaint);
    }
  }

  private static boolean[] escapedSet(int letter) {
    IntPredicate member =
        switch (letter < 128 ? Character.toLowerCase(letter) : 0) {
          case 'a' -> Character::isLetter;
          case 'c' -> Character::isISOControl;
          case 'd' -> Character::isDigit;
          case 'l' -> Character::isLowerCase;
          case 'p' -> c -> c > ' ' && c < 127 && !Character.isLetterOrDigit(c);
          case 's' -> NumberParser::isSpace;
          case 'u' -> Character::isUpperCase;
          case 'w' -> Character::isLetterOrDigit;
          case 'x' -> HexFormat::isHexDigit;
          case 'z' -> c -> c == 0;
          default -> null;
        };
    boolean negated = Character.isUpperCase(letter);
    return member == null ? LITERALS[letter] : setOf(c -> (c < 128 && member.test(c)) != negated);
  }

  private static boolean[] setOf(IntPredicate member) {
    boolean[] set = new boolean[256];
    for (int c = 0; c < set.length; c++) {
      set[c] = member.test(c);
    }
    return set;
  }
}
