package dev.mayfly.server.zset;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.resp.Doubles;

/** Two bounds as a command gives them, and then the ranks that lie between them in a set. */
final class Range {
  enum By {
    RANK,
    SCORE,
    LEX
  }

  /** One end of a range by score or by member. */
  private static final class End {
    private final Slice text = new Slice();
    private boolean exclusive;
    private double score;

    /** -1 for {@code -}, 1 for {@code +}, and 0 for a member. */
    private int infinity;

    void parseScore(Slice word) {
      exclusive = word.length() > 0 && word.byteAt(0) == '(';
      skip(word, exclusive ? 1 : 0);
      score = text.length() == 0 ? 0 : Doubles.parseSaturating(text);
      if (Double.isNaN(score)) {
        throw CommandError.of("min or max is not a float");
      }
    }

    void parseMember(Slice word) {
      int first = word.length() == 0 ? 0 : word.byteAt(0);
      exclusive = first == '(';
      infinity = word.is("-") ? -1 : word.is("+") ? 1 : 0;
      if (infinity == 0 && !exclusive && first != '[') {
        throw CommandError.of("min or max not valid string range item");
      }
      skip(word, 1);
    }

    int rankIn(SortedSet set, By by, boolean upper) {
      if (by == By.SCORE) {
        return set.countBelow(score, upper != exclusive);
      }
      return infinity == 0
          ? set.countBelow(text, upper != exclusive)
          : infinity < 0 ? 0 : set.size();
    }

    private void skip(Slice word, int bytes) {
      text.set(word.array(), word.offset() + bytes, word.length() - bytes);
    }
  }

  private final End min = new End();
  private final End max = new End();
  private By by = By.RANK;
  private boolean reversed;
  private long start;
  private long stop;
  private int from;
  private int count;

  /** Reads the bounds at {@code index} and after it. Reversed, they count or start from the top. */
  Range parse(Call call, int index, By by, boolean reversed) {
    this.by = by;
    this.reversed = reversed;
    Slice low = call.arg(reversed ? index + 1 : index);
    Slice high = call.arg(reversed ? index : index + 1);
    switch (by) {
      case RANK -> {
        start = call.longArg(index);
        stop = call.longArg(index + 1);
      }
      case SCORE -> {
        min.parseScore(low);
        max.parseScore(high);
      }
      case LEX -> {
        min.parseMember(low);
        max.parseMember(high);
      }
    }
    return this;
  }

  Range locate(SortedSet set) {
    if (by == By.RANK) {
      int size = set.size();
      int first = Math.clamp(start < 0 ? start + size : start, 0, size);
      int last = Math.clamp(stop < 0 ? stop + size : stop, -1, size - 1);
      count = Math.max(0, last - first + 1);
      from = reversed ? size - first - count : first;
    } else {
      from = min.rankIn(set, by, false);
      count = Math.max(0, max.rankIn(set, by, true) - from);
    }
    return this;
  }

  /** Skips entries in the range's direction, and keeps {@code limit} unless that is negative. */
  void limit(long offset, long limit) {
    int skipped = offset < 0 ? count : (int) Math.min(offset, count);
    int kept = limit < 0 ? count - skipped : (int) Math.min(limit, count - skipped);
    from += reversed ? count - skipped - kept : skipped;
    count = kept;
  }

  /** The lowest rank. */
  int from() {
    return from;
  }

  int count() {
    return count;
  }
}
