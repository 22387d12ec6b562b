package dev.mayfly.server.text;

import dev.mayfly.engine.bytes.Slice;
import java.util.Locale;

/**
 * Valkey's glob patterns: {@code *}, {@code ?}, {@code [a-c]}, {@code [^a]} and {@code \x}.
 *
 * <p>Every element but a star takes exactly one byte, so after a mismatch only the latest star has
 * to try again. That bounds the work by pattern length times text length, with no recursion.
 */
public final class Glob {
  private static final int MISMATCH = -1;

  /** As in Valkey, a pattern that needs more runs of stars than this matches nothing. */
  private static final int MAX_STARS = 1000;

  private Glob() {}

  /** For the names of commands, settings and libraries. */
  public static boolean matchesIgnoringCase(String pattern, String name) {
    return matches(
        Slice.of(pattern.toLowerCase(Locale.ROOT)), Slice.of(name.toLowerCase(Locale.ROOT)));
  }

  public static boolean matches(Slice glob, Slice name) {
    byte[] pattern = glob.array();
    byte[] text = name.array();
    int element = glob.offset();
    int at = name.offset();
    int patternEnd = element + glob.length();
    int textEnd = at + name.length();
    int afterStar = MISMATCH;
    int starReach = at;
    int stars = 0;
    while (at < textEnd) {
      if (element < patternEnd && pattern[element] == '*') {
        if (afterStar != element && ++stars > MAX_STARS) {
          return false;
        }
        afterStar = ++element;
        starReach = at;
        if (element == patternEnd) {
          return true;
        }
        continue;
      }
      element = take(pattern, element, patternEnd, text[at++]);
      if (element == MISMATCH) {
        if (afterStar == MISMATCH) {
          return false;
        }
        element = afterStar;
        starReach = nextChance(pattern[element], text, starReach + 1, textEnd);
        at = starReach;
      }
    }
    while (element < patternEnd && pattern[element] == '*') {
      element++;
    }
    return element == patternEnd;
  }

  /** How many of its first bytes stand for themselves, and so begin every text that it matches. */
  public static int literalPrefixLength(Slice glob) {
    int length = 0;
    while (length < glob.length() && isLiteral(glob.byteAt(length))) {
      length++;
    }
    return length;
  }

  private static boolean isLiteral(byte first) {
    return first != '*' && first != '?' && first != '[' && first != '\\';
  }

  /** Skips the bytes that an element which begins with {@code first} is sure not to take. */
  private static int nextChance(byte first, byte[] text, int from, int end) {
    int at = from;
    if (isLiteral(first)) {
      while (at < end && text[at] != first) {
        at++;
      }
    }
    return at;
  }

  /** The offset of the next element if the one at {@code at} takes the byte. */
  private static int take(byte[] pattern, int at, int end, byte wanted) {
    if (at == end) {
      return MISMATCH;
    }
    if (pattern[at] == '?') {
      return at + 1;
    }
    if (pattern[at] == '[') {
      return takeFromClass(pattern, at + 1, end, wanted & 0xff);
    }
    int literal = pattern[at] == '\\' && at + 1 < end ? at + 1 : at;
    return pattern[literal] == wanted ? literal + 1 : MISMATCH;
  }

  /**
   * A class that is never closed runs to the pattern's end, and a range may be written backwards.
   */
  private static int takeFromClass(byte[] pattern, int from, int end, int wanted) {
    boolean negated = from < end && pattern[from] == '^';
    boolean found = false;
    int at = negated ? from + 1 : from;
    while (at < end && pattern[at] != ']') {
      int first = at;
      int last = at;
      if (pattern[at] == '\\' && at + 1 < end) {
        first = at + 1;
        last = first;
      } else if (at + 2 < end && pattern[at + 1] == '-') {
        last = at + 2;
      }
      int one = pattern[first] & 0xff;
      int other = pattern[last] & 0xff;
      found |= wanted >= Math.min(one, other) && wanted <= Math.max(one, other);
      at = last + 1;
    }
    return found == negated ? MISMATCH : Math.min(at + 1, end);
  }
}
