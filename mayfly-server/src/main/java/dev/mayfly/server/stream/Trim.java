package dev.mayfly.server.stream;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.stream.Entries;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Event;

/** The trimming options of XADD and XTRIM. It is reusable. */
final class Trim {
  static final String SYNTAX = "MAXLEN|MINID [=|~] threshold [LIMIT count]";

  private static final Event XTRIM = new Event('t', "xtrim");
  private static final long NO_LIMIT_GIVEN = -1;
  private static final long NODES_PER_CALL = 100;
  private static final long MAX_DEFAULT_LIMIT = 1_000_000;

  private enum Strategy {
    NONE,
    MAXLEN,
    MINID
  }

  private final StreamId minId = new StreamId();
  private Strategy strategy = Strategy.NONE;
  private boolean approximate;
  private long maxLength;
  private long limit;

  Trim clear() {
    strategy = Strategy.NONE;
    approximate = false;
    limit = NO_LIMIT_GIVEN;
    return this;
  }

  /** Reads the option at an index, if it is one of these, and returns the index after it. */
  int read(Call call, int at) {
    Slice option = call.arg(at);
    if (at + 1 == call.argc()) {
      return at;
    }
    if (option.is("LIMIT")) {
      limit = count(call, at + 1, "LIMIT");
      return at + 2;
    }
    if (!option.is("MAXLEN") && !option.is("MINID")) {
      return at;
    }
    if (strategy != Strategy.NONE) {
      throw syntax("MAXLEN and MINID options at the same time are not compatible");
    }
    boolean mayHaveSign = at + 2 < call.argc();
    approximate = mayHaveSign && call.arg(at + 1).is("~");
    int threshold = approximate || (mayHaveSign && call.arg(at + 1).is("=")) ? at + 2 : at + 1;
    if (option.is("MAXLEN")) {
      strategy = Strategy.MAXLEN;
      maxLength = count(call, threshold, "MAXLEN");
    } else {
      strategy = Strategy.MINID;
      Ids.exact(call.arg(threshold), minId);
    }
    return threshold + 1;
  }

  /** Throws if the options that were read do not go together. */
  void check(Call call, boolean required) {
    if (limit > 0 && strategy == Strategy.NONE) {
      throw syntax("LIMIT cannot be used without specifying a trimming strategy");
    }
    if (required && strategy == Strategy.NONE) {
      throw syntax("XTRIM must be called with a trimming strategy");
    }
    // Valkey logs an approximate trim as an exact one, and leaves its LIMIT in.
    if (limit != NO_LIMIT_GIVEN && !approximate && !call.session().replaying) {
      throw syntax("LIMIT cannot be used without the special ~ option");
    }
  }

  /** Trims a stream, and says how many entries went. */
  long apply(Call call, Key key, Entries entries) {
    long removed =
        switch (strategy) {
          case NONE -> 0;
          case MAXLEN -> entries.trimToLength(maxLength, approximate, effectiveLimit(call));
          case MINID -> entries.trimBefore(minId, approximate, effectiveLimit(call));
        };
    if (removed > 0) {
      call.changed(key, XTRIM);
    }
    return removed;
  }

  /** Adds the options that repeat a trim exactly, wherever nodes begin and end. */
  static void log(Effects effect, long lengthLeft) {
    effect.add("MAXLEN").add("=").add(lengthLeft);
  }

  private long effectiveLimit(Call call) {
    if (limit == NO_LIMIT_GIVEN) {
      int nodeEntries = StreamSettings.nodeEntries(call.core().config());
      return Math.min(MAX_DEFAULT_LIMIT, NODES_PER_CALL * nodeEntries);
    }
    return limit == 0 ? Long.MAX_VALUE : limit;
  }

  private static long count(Call call, int index, String option) {
    long count = call.longArg(index);
    if (count < 0) {
      throw CommandError.of("The " + option + " argument must be >= 0.");
    }
    return count;
  }

  private static CommandError syntax(String reason) {
    return CommandError.of("syntax error, " + reason);
  }
}
