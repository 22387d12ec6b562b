package dev.mayfly.server.text;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  public static boolean matches(String pattern, String text, boolean ignoreCase) {
    return matches(pattern.getBytes(UTF_8), text.getBytes(UTF_8), ignoreCase);
  }

  public static boolean matches(byte[] pattern, byte[] text, boolean ignoreCase) {
    return matches(pattern, 0, pattern.length, text, 0, text.length, ignoreCase);
  }

  public static boolean matches(
      byte[] pattern,
      int patternFrom,
      int patternLength,
      byte[] text,
      int textFrom,
      int textLength,
      boolean ignoreCase) {
    int patternEnd = patternFrom + patternLength;
    int textEnd = textFrom + textLength;
    int element = patternFrom;
    int at = textFrom;
    int afterStar = MISMATCH;
    int starReach = textFrom;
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
      element = take(pattern, element, patternEnd, fold(text[at++], ignoreCase), ignoreCase);
      if (element == MISMATCH) {
        if (afterStar == MISMATCH) {
          return false;
        }
        element = afterStar;
        at = ++starReach;
      }
    }
    while (element < patternEnd && pattern[element] == '*') {
      element++;
    }
    return element == patternEnd;
  }

  /** The offset of the next element if the one at {@code at} takes the byte. */
  private static int take(byte[] pattern, int at, int end, int wanted, boolean ignoreCase) {
    if (at == end) {
      return MISMATCH;
    }
    if (pattern[at] == '?') {
      return at + 1;
    }
    if (pattern[at] == '[') {
      return takeFromClass(pattern, at + 1, end, wanted, ignoreCase);
    }
    int literal = pattern[at] == '\\' && at + 1 < end ? at + 1 : at;
    return fold(pattern[literal], ignoreCase) == wanted ? literal + 1 : MISMATCH;
  }

  /**
   * A class that is never closed runs to the pattern's end, and a range may be written backwards.
   */
  private static int takeFromClass(
      byte[] pattern, int from, int end, int wanted, boolean ignoreCase) {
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
      int one = fold(pattern[first], ignoreCase);
      int other = fold(pattern[last], ignoreCase);
      found |= wanted >= Math.min(one, other) && wanted <= Math.max(one, other);
      at = last + 1;
    }
    return found == negated ? MISMATCH : Math.min(at + 1, end);
  }

  private static int fold(byte letter, boolean ignoreCase) {
    return ignoreCase && letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter & 0xff;
  }
}
