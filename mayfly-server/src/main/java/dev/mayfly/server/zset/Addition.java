package dev.mayfly.server.zset;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Event;

/** The options of ZADD, and the adding of members under them. */
public final class Addition {
  private static final Event ZADD = new Event('z', "zadd");
  private static final Event ZINCR = new Event('z', "zincr");

  private boolean onlyNew;
  private boolean onlyExisting;
  private boolean onlyHigher;
  private boolean onlyLower;
  private boolean countsChanges;
  private boolean increments;
  private int end;

  private int added;
  private int updated;

  Addition parse(Call call, boolean comparesScores) {
    onlyNew = onlyExisting = onlyHigher = onlyLower = countsChanges = increments = false;
    end = 2;
    while (end < call.argc() && accept(call.arg(end), comparesScores)) {
      end++;
    }
    return this;
  }

  /** The index of the first argument that is no option. */
  public int end() {
    return end;
  }

  public boolean excludesEveryMember() {
    return onlyNew && onlyExisting;
  }

  /** Checks the options against each other and against the number of members. */
  void check(int members, boolean alwaysIncrements) {
    increments |= alwaysIncrements;
    if (excludesEveryMember()) {
      throw CommandError.of("XX and NX options at the same time are not compatible");
    } else if (onlyNew ? onlyHigher || onlyLower : onlyHigher && onlyLower) {
      throw CommandError.of("GT, LT, and/or NX options at the same time are not compatible");
    } else if (increments && members > 1) {
      throw CommandError.of("INCR option supports a single increment-element pair");
    }
  }

  /** Adds the members that end each group of {@code stride} arguments, and replies. */
  public void run(Call call, double[] scores, int stride) {
    Key key = call.write(1, Kind.ZSET);
    SortedSet set = Workspace.of(call).open(key);
    added = 0;
    updated = 0;
    double last = Double.NaN;
    for (int i = 0, at = end + stride - 1; at < call.argc(); i++, at += stride) {
      last = apply(set, call.arg(at), scores[i]);
    }
    if (added + updated > 0) {
      call.changed(key, increments ? ZINCR : ZADD);
    }
    if (!increments) {
      call.reply().integer(countsChanges ? added + updated : added);
    } else if (Double.isNaN(last)) {
      call.reply().nil();
    } else {
      call.reply().decimal(last);
    }
  }

  /** Returns the member's new score, or NaN if an option ruled the change out. */
  private double apply(SortedSet set, Slice member, double given) {
    if (!set.find(member)) {
      if (onlyExisting) {
        return Double.NaN;
      }
      set.insert(member, given);
      added++;
      return given;
    }
    if (onlyNew) {
      return Double.NaN;
    }
    double old = set.score();
    double score = increments ? old + given : given;
    if (Double.isNaN(score)) {
      throw CommandError.of("resulting score is not a number (NaN)");
    } else if ((onlyHigher && score <= old) || (onlyLower && score >= old)) {
      return Double.NaN;
    } else if (score != old) {
      set.rescoreFound(member, score);
      updated++;
    }
    return score;
  }

  private boolean accept(Slice word, boolean comparesScores) {
    if (word.is("NX")) {
      onlyNew = true;
    } else if (word.is("XX")) {
      onlyExisting = true;
    } else if (word.is("CH")) {
      countsChanges = true;
    } else if (comparesScores && word.is("GT")) {
      onlyHigher = true;
    } else if (comparesScores && word.is("LT")) {
      onlyLower = true;
    } else if (comparesScores && word.is("INCR")) {
      increments = true;
    } else {
      return false;
    }
    return true;
  }
}
