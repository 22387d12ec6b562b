package dev.mayfly.server.zset;

import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.zset.Range.By;
import org.jspecify.annotations.Nullable;

/** The commands that read, count, copy or remove a range. */
final class RangeCommands {
  private static final Event ZRANGESTORE = new Event('z', "zrangestore");
  private static final String LIMIT = " [LIMIT offset count]";

  private RangeCommands() {}

  static void declare(Declarer commands) {
    String options = " [BYSCORE|BYLEX] [REV]" + LIMIT;
    commands
        .add(
            "zrange",
            -4,
            "key start stop" + options + " [WITHSCORES]",
            "Lists a range by rank, score or member.",
            call -> query(call, 1, null, false))
        .flags(READONLY)
        .key("RO access")
        .looksAhead(Lookaheads::boundsIfByScore);
    commands
        .add(
            "zrangestore",
            -5,
            "destination source start stop" + options,
            "Stores a range as another sorted set.",
            call -> query(call, 2, null, false))
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(1, "OW update"), KeySpec.at(2, "RO access"));
    declareQuery(commands, "zrevrange", "start stop [WITHSCORES]", By.RANK, true);
    declareQuery(commands, "zrangebyscore", "min max [WITHSCORES]" + LIMIT, By.SCORE, false);
    declareQuery(commands, "zrevrangebyscore", "max min [WITHSCORES]" + LIMIT, By.SCORE, true);
    declareQuery(commands, "zrangebylex", "min max" + LIMIT, By.LEX, false);
    declareQuery(commands, "zrevrangebylex", "max min" + LIMIT, By.LEX, true);
    declareCount(commands, "zcount", By.SCORE);
    declareCount(commands, "zlexcount", By.LEX);
    declareRemoval(commands, "zremrangebyrank", "key start stop", By.RANK);
    declareRemoval(commands, "zremrangebyscore", "key min max", By.SCORE);
    declareRemoval(commands, "zremrangebylex", "key min max", By.LEX);
  }

  private static void declareQuery(
      Declarer commands, String name, String syntax, By by, boolean reversed) {
    String summary = "Lists " + describe(by) + (reversed ? ", from the top." : ".");
    declareRead(
        commands.add(name, -4, "key " + syntax, summary, call -> query(call, 1, by, reversed)), by);
  }

  private static void declareCount(Declarer commands, String name, By by) {
    String summary = "Counts " + describe(by) + ".";
    declareRead(
        commands.add(name, 4, "key min max", summary, call -> count(call, by)).flags(FAST), by);
  }

  private static void declareRead(Command command, By by) {
    command.flags(READONLY).key("RO access");
    if (by == By.SCORE) {
      command.looksAhead(Lookaheads::scoreBounds);
    }
  }

  private static void declareRemoval(Declarer commands, String name, String syntax, By by) {
    Event event = new Event('z', name);
    commands
        .add(name, 4, syntax, "Removes " + describe(by) + ".", call -> remove(call, by, event))
        .flags(WRITE)
        .key("RW delete");
  }

  private static String describe(By by) {
    return switch (by) {
      case RANK -> "a range of ranks";
      case SCORE -> "a range of scores";
      case LEX -> "a range of members with equal scores";
    };
  }

  /** A source after argument 1 has a destination. With no {@code fixed} kind, options choose. */
  private static void query(Call call, int source, @Nullable By fixed, boolean fixedReversed) {
    By chosen = fixed;
    boolean reversed = fixedReversed;
    boolean withScores = false;
    long offset = 0;
    long limit = -1;
    for (int at = source + 3; at < call.argc(); at++) {
      Slice word = call.arg(at);
      if (source == 1 && word.is("WITHSCORES")) {
        withScores = true;
      } else if (word.is("LIMIT") && at + 2 < call.argc()) {
        offset = call.longArg(++at);
        limit = call.longArg(++at);
      } else if (fixed == null && !reversed && word.is("REV")) {
        reversed = true;
      } else if (chosen == null && (word.is("BYSCORE") || word.is("BYLEX"))) {
        chosen = word.is("BYLEX") ? By.LEX : By.SCORE;
      } else {
        throw CommandError.syntax();
      }
    }
    By by = chosen == null ? By.RANK : chosen;
    if (by == By.RANK && limit != -1) {
      throw CommandError.of(
          "syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    } else if (by == By.LEX && withScores) {
      throw CommandError.of("syntax error, WITHSCORES not supported in combination with BYLEX");
    }
    Workspace workspace = Workspace.of(call);
    Range range = workspace.range.parse(call, source + 1, by, reversed);
    Key key = call.read(source, Kind.ZSET);
    SortedSet set = workspace.open(key);
    range.locate(set).limit(by == By.RANK ? 0 : offset, limit);
    if (source == 1) {
      Listing.of(call.reply(), withScores)
          .range(call.reply(), set, range.from(), range.count(), reversed);
    } else {
      Result.reserve(call, key, set.size(), range.count());
      store(call, set, range);
    }
  }

  private static void store(Call call, SortedSet set, Range range) {
    try (Result result = Result.beside(call, 1)) {
      if (range.count() > 0) {
        set.seek(range.from());
      }
      for (int i = 0; i < range.count(); i++, set.step(1)) {
        result.add(set.member(), set.score());
      }
      result.store(call, 1, ZRANGESTORE);
    }
  }

  private static void count(Call call, By by) {
    Range range = Workspace.of(call).range.parse(call, 2, by, false);
    call.reply().integer(range.locate(Workspace.read(call, 1)).count());
  }

  private static void remove(Call call, By by, Event event) {
    Workspace workspace = Workspace.of(call);
    Range range = workspace.range.parse(call, 2, by, false);
    Key key = call.write(1, Kind.ZSET);
    SortedSet set = workspace.open(key);
    if (range.locate(set).count() > 0) {
      set.removeRange(range.from(), range.count());
      MemberCommands.reportRemoval(call, key, event);
    }
    call.reply().integer(range.count());
  }
}
