package dev.mayfly.lua.library;

import dev.mayfly.lua.library.Pattern.Kind;
import dev.mayfly.lua.library.Pattern.Step;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.NumberParser;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Matches one pattern against one string, by backtracking that the host can interrupt. */
final class Matcher {
  static final int NO_MATCH = -1;

  private static final int MAX_CAPTURES = 32;
  private static final int MAX_DEPTH = 1000;
  private static final int UNFINISHED = -1;
  private static final int POSITION = -2;
  private static final int[] NO_CAPTURES = {};

  /** Where the last match starts. */
  int start;

  /** Where the last match ends. */
  int end;

  private final Budget budget;
  private final byte[] text;
  private final Step[] steps;
  private final boolean anchored;

  /** The start of each capture, and then its end, or one of the two markers. */
  private int[] bounds = NO_CAPTURES;

  private int captures;

  Matcher(Budget budget, Pattern pattern, byte[] text) {
    this.budget = budget;
    this.text = text;
    this.steps = pattern.steps;
    this.anchored = pattern.anchored;
  }

  /** Looks for the first match that starts at {@code from} or later. */
  boolean find(int from) {
    boolean skips = !anchored && steps.length > 0 && steps[0].kind() == Kind.ONE;
    for (int at = from; at <= text.length; at++) {
      if (skips) {
        at = skip(steps[0].set(), false, at);
      }
      captures = 0;
      start = at;
      end = match(at, 0, 0);
      if (end != NO_MATCH || anchored) {
        return end != NO_MATCH;
      }
    }
    return false;
  }

  int captureCount() {
    return captures;
  }

  /** A capture of the last match, or the whole match as the first if the pattern has none. */
  Object capture(int index) {
    if (index >= captures) {
      if (index > 0) {
        throw LuaError.raised("invalid capture index");
      }
      return slice(start, end);
    }
    int from = bounds[2 * index];
    int to = bounds[2 * index + 1];
    if (to == UNFINISHED) {
      throw LuaError.raised("unfinished capture");
    }
    return to == POSITION ? (Object) (from + 1.0) : slice(from, to);
  }

  /** All the captures, after {@code gap} places that the caller fills. */
  @Nullable Object[] captures(int gap) {
    @Nullable Object[] values = new Object[Math.max(gap + captures, 1)];
    for (int i = gap; i < values.length; i++) {
      values[i] = capture(i - gap);
    }
    return values;
  }

  private LuaString slice(int from, int to) {
    budget.reserve(to - from);
    return LuaString.copyOf(text, from, to);
  }

  /** The end of a match of the steps from {@code first} on, starting at {@code from}. */
  private int match(int from, int first, int depth) {
    budget.tick();
    if (depth > MAX_DEPTH) {
      throw LuaError.raised("pattern too complex");
    }
    int at = from;
    for (int index = first; index < steps.length && at != NO_MATCH; index++) {
      Step step = steps[index];
      if (step.kind() == Kind.ONE) {
        at = has(step.set(), at) ? at + 1 : NO_MATCH;
        continue;
      }
      switch (step.kind()) {
        case OPTIONAL, LONGEST -> {
          return longest(step, at, index + 1, depth + 1);
        }
        case SHORTEST -> {
          return shortest(step.set(), at, index + 1, depth + 1);
        }
        case OPEN, POSITION -> open(at, step.kind() == Kind.OPEN ? UNFINISHED : POSITION);
        case CLOSE -> {
          return close(at, index + 1, depth + 1);
        }
        default -> at = test(step, at);
      }
    }
    return at;
  }

  private int test(Step step, int at) {
    return switch (step.kind()) {
      case BACK_REFERENCE -> repeatOf(step.text().charAt(0) - '1', at);
      case BALANCED -> balanced((byte) step.text().charAt(0), (byte) step.text().charAt(1), at);
      case FRONTIER -> {
        int previous = at == 0 ? 0 : text[at - 1] & 0xff;
        yield !step.set()[previous] && step.set()[NumberParser.at(text, at)] ? at : NO_MATCH;
      }
      case END -> at == text.length ? at : NO_MATCH;
      default -> throw LuaError.raised(step.text());
    };
  }

  private boolean has(boolean[] set, int at) {
    return at < text.length && set[text[at] & 0xff];
  }

  /** The end of the run of bytes whose membership of {@code set} is {@code member}. */
  private int skip(boolean[] set, boolean member, int from) {
    int at = from;
    while (at < text.length && set[text[at] & 0xff] == member) {
      at++;
    }
    budget.spend(at - from);
    return at;
  }

  private int longest(Step step, int from, int next, int depth) {
    int optional = has(step.set(), from) ? from + 1 : from;
    int furthest = step.kind() == Kind.OPTIONAL ? optional : skip(step.set(), true, from);
    int opened = captures;
    for (int at = furthest; at >= from; at--) {
      int matched = next == steps.length ? at : match(at, next, depth);
      if (matched != NO_MATCH) {
        return matched;
      }
      captures = opened;
    }
    return NO_MATCH;
  }

  private int shortest(boolean[] set, int from, int next, int depth) {
    int opened = captures;
    for (int at = from; ; at++) {
      int matched = match(at, next, depth);
      if (matched != NO_MATCH || !has(set, at)) {
        return matched;
      }
      captures = opened;
    }
  }

  private void open(int at, int marker) {
    if (captures == MAX_CAPTURES) {
      throw LuaError.raised("too many captures");
    }
    if (2 * captures == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length + 8);
    }
    bounds[2 * captures] = at;
    bounds[2 * captures++ + 1] = marker;
  }

  private int close(int at, int next, int depth) {
    int index = captures - 1;
    while (index >= 0 && bounds[2 * index + 1] != UNFINISHED) {
      index--;
    }
    if (index < 0) {
      throw LuaError.raised("invalid pattern capture");
    }
    bounds[2 * index + 1] = at;
    int matched = next == steps.length ? at : match(at, next, depth);
    if (matched == NO_MATCH) {
      bounds[2 * index + 1] = UNFINISHED;
    }
    return matched;
  }

  private int repeatOf(int index, int at) {
    if (index < 0 || index >= captures || bounds[2 * index + 1] == UNFINISHED) {
      throw LuaError.raised("invalid capture index");
    }
    int from = bounds[2 * index];
    int length = bounds[2 * index + 1] - from;
    if (length < 0 || length > text.length - at) {
      return NO_MATCH;
    }
    budget.spend(length);
    return Arrays.equals(text, from, from + length, text, at, at + length) ? at + length : NO_MATCH;
  }

  private int balanced(byte opener, byte closer, int from) {
    if (from == text.length || text[from] != opener) {
      return NO_MATCH;
    }
    int at = from + 1;
    int open = 1;
    for (; at < text.length && open > 0; at++) {
      open += text[at] == closer ? -1 : text[at] == opener ? 1 : 0;
    }
    budget.spend(at - from);
    return open == 0 ? at : NO_MATCH;
  }
}
