package dev.mayfly.server.zset;

import static dev.mayfly.server.core.Flag.BLOCKING;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.blocking.Blocking;
import dev.mayfly.server.blocking.MultiPop;
import dev.mayfly.server.blocking.Timeouts;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.KeySpec;
import java.util.Locale;

/** The commands that take the lowest or highest entries, and their blocking forms. */
final class PopCommands {
  @SuppressWarnings("ImmutableEnumChecker") // an event is a record of a char and a string
  private enum End {
    MIN("lowest"),
    MAX("highest");

    final String adjective;
    final String command = "zpop" + name().toLowerCase(Locale.ROOT);
    final Event event = new Event('z', command);

    End(String adjective) {
      this.adjective = adjective;
    }
  }

  private static final String TAKES = "RW access delete";
  private static final String MULTI_POP = "numkeys key [key ...] MIN|MAX [COUNT count]";

  private PopCommands() {}

  static void declare(Declarer commands) {
    for (End end : End.values()) {
      commands
          .add(
              end.command,
              -2,
              "key [count]",
              "Takes the " + end.adjective + " members.",
              call -> pop(call, end))
          .flags(WRITE, FAST)
          .key(TAKES);
      commands
          .add(
              "b" + end.command,
              -3,
              "key [key ...] timeout",
              "Takes the " + end.adjective + " member, or waits for one.",
              call -> blockingPop(call, end))
          .flags(WRITE, BLOCKING, FAST)
          .keys(KeySpec.range(1, -2, 1, TAKES));
    }
    commands
        .add(
            "zmpop",
            -4,
            MULTI_POP,
            "Takes members from the first set that has any.",
            call -> multiPop(call, false))
        .flags(WRITE)
        .keys(KeySpec.counted(1, 1, TAKES));
    commands
        .add(
            "bzmpop",
            -5,
            "timeout " + MULTI_POP,
            "Takes members from the first set that has any, or waits for some.",
            call -> multiPop(call, true))
        .flags(WRITE, BLOCKING)
        .keys(KeySpec.counted(2, 1, TAKES));
  }

  private static void pop(Call call, End end) {
    if (call.argc() > 3) {
      throw CommandError.syntax();
    }
    boolean counted = call.argc() == 3;
    long count =
        counted ? call.longArg(2, 0, Long.MAX_VALUE, "value is out of range, must be positive") : 1;
    take(
        call,
        call.write(1, Kind.ZSET),
        end,
        count,
        counted ? Listing.of(call.reply(), true) : Listing.FLAT);
  }

  private static void blockingPop(Call call, End end) {
    int endOfKeys = call.argc() - 1;
    long deadlineMillis = Timeouts.deadlineFromSeconds(call, endOfKeys);
    Key key = firstExisting(call, 1, endOfKeys);
    if (!key.exists()) {
      Blocking.await(call, Kind.ZSET, 1, endOfKeys, deadlineMillis);
      return;
    }
    SortedSet set = Workspace.of(call).open(key);
    int rank = end == End.MIN ? 0 : set.size() - 1;
    call.reply().array(3);
    call.reply().bulk(key.name());
    set.seek(rank);
    Listing.FLAT.entry(call.reply(), set);
    set.removeRange(rank, 1);
    MemberCommands.reportRemoval(call, key, end.event);
    log(call, key, end, 1);
  }

  private static void multiPop(Call call, boolean blocks) {
    int firstKey = blocks ? 3 : 2;
    int endOfKeys = MultiPop.endOfKeys(call, firstKey);
    End end = call.arg(endOfKeys).is("MIN") ? End.MIN : End.MAX;
    if (!call.arg(endOfKeys).is(end.name())) {
      throw CommandError.syntax();
    }
    long count = MultiPop.count(call, endOfKeys + 1);
    long deadlineMillis = blocks ? Timeouts.deadlineFromSeconds(call, 1) : 0;
    Key key = firstExisting(call, firstKey, endOfKeys);
    if (key.exists()) {
      call.reply().array(2);
      call.reply().bulk(key.name());
      log(call, key, end, take(call, key, end, count, Listing.PAIRS));
    } else if (blocks) {
      Blocking.await(call, Kind.ZSET, firstKey, endOfKeys, deadlineMillis);
    } else {
      call.reply().nilArray();
    }
  }

  /** The last key if none exists. */
  private static Key firstExisting(Call call, int firstKey, int endOfKeys) {
    Key key = call.write(firstKey, Kind.ZSET);
    for (int index = firstKey + 1; index < endOfKeys && !key.exists(); index++) {
      key = call.write(index, Kind.ZSET);
    }
    return key;
  }

  private static int take(Call call, Key key, End end, long wanted, Listing listing) {
    SortedSet set = Workspace.of(call).open(key);
    int count = (int) Math.min(wanted, set.size());
    int from = end == End.MIN ? 0 : set.size() - count;
    listing.range(call.reply(), set, from, count, end == End.MAX);
    if (count > 0) {
      set.removeRange(from, count);
      MemberCommands.reportRemoval(call, key, end.event);
    }
    return count;
  }

  private static void log(Call call, Key key, End end, int count) {
    if (call.logs()) {
      call.effect(end == End.MIN ? "ZPOPMIN" : "ZPOPMAX").add(key.name()).add(count);
    }
  }
}
