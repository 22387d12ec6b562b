package dev.mayfly.server.list;

import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.list.End;
import dev.mayfly.engine.list.ListValue;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.resp.Reply;

/** The commands that fill, read and edit a list. {@link PopCommands} has those that empty one. */
public final class ListCommands {
  private static final Event LINSERT = new Event('l', "linsert");
  private static final Event LSET = new Event('l', "lset");
  private static final Event LREM = new Event('l', "lrem");
  private static final Event LTRIM = new Event('l', "ltrim");

  private ListCommands() {}

  public static void install(Core core) {
    CommandTable.Declarer lists = core.commands().group(Group.LIST);
    declarePush(lists, "lpush", "Prepends elements to a list.", End.LEFT, true);
    declarePush(lists, "rpush", "Appends elements to a list.", End.RIGHT, true);
    declarePush(lists, "lpushx", "Prepends elements to a list that exists.", End.LEFT, false);
    declarePush(lists, "rpushx", "Appends elements to a list that exists.", End.RIGHT, false);
    lists
        .add("llen", 2, "key", "Returns the length of a list.", ListCommands::llen)
        .flags(READONLY, FAST)
        .key("RO");
    lists
        .add("lindex", 3, "key index", "Returns the element at an index.", ListCommands::lindex)
        .flags(READONLY, BRIEF)
        .key("RO access");
    lists
        .add("lrange", 4, "key start stop", "Returns a range of elements.", ListCommands::lrange)
        .flags(READONLY)
        .key("RO access");
    lists
        .add(
            "lpos",
            -3,
            "key element [RANK rank] [COUNT count] [MAXLEN length]",
            "Returns the indexes of matching elements.",
            ListCommands::lpos)
        .flags(READONLY)
        .key("RO access");
    lists
        .add(
            "lset", 4, "key index element", "Replaces the element at an index.", ListCommands::lset)
        .flags(WRITE, DENYOOM, BRIEF)
        .key("RW update");
    lists
        .add(
            "linsert",
            5,
            "key BEFORE|AFTER pivot element",
            "Inserts an element beside another.",
            ListCommands::linsert)
        .flags(WRITE, DENYOOM)
        .key("RW insert");
    lists
        .add("lrem", 4, "key count element", "Removes matching elements.", ListCommands::lrem)
        .flags(WRITE)
        .key("RW delete");
    lists
        .add("ltrim", 4, "key start stop", "Keeps only a range of elements.", ListCommands::ltrim)
        .flags(WRITE)
        .key("RW delete");
    PopCommands.declare(lists);
  }

  private static void declarePush(
      CommandTable.Declarer lists, String name, String summary, End side, boolean creates) {
    lists
        .add(name, -3, "key element [element ...]", summary, call -> push(call, side, creates))
        .flags(WRITE, DENYOOM, FAST)
        .key("RW insert");
  }

  private static void push(Call call, End side, boolean creates) {
    ListValue list = Lists.write(call, 1);
    if (creates || list.key().exists()) {
      for (int index = 2; index < call.argc(); index++) {
        list.push(side, call.arg(index));
      }
      Lists.pushed(call, list.key(), side);
    }
    call.reply().integer(list.size());
  }

  private static void llen(Call call) {
    call.reply().integer(Lists.read(call).size());
  }

  private static void lindex(Call call) {
    ListValue list = Lists.read(call);
    long size = list.size();
    long index = size == 0 ? 0 : fromLeft(call.longArg(2), size);
    if (index < 0 || index >= size) {
      call.reply().nil();
    } else {
      call.reply().bulk(list.seek(index).element());
    }
  }

  private static void lrange(Call call) {
    long start = call.longArg(2);
    long stop = call.longArg(3);
    ListValue list = Lists.read(call);
    long first = Math.max(0, fromLeft(start, list.size()));
    long count = countFrom(first, stop, list.size());
    Lists.replyFrom(call.reply(), count == 0 ? list : list.seek(first), End.LEFT, count);
  }

  private static void lpos(Call call) {
    long rank = 1;
    long count = -1;
    long maxLength = 0;
    for (int at = 3; at < call.argc(); at += 2) {
      Slice option = call.arg(at);
      boolean hasValue = at + 1 < call.argc();
      if (hasValue && option.is("RANK")) {
        rank = rankArg(call, at + 1);
      } else if (hasValue && option.is("COUNT")) {
        count = call.longArg(at + 1, 0, Long.MAX_VALUE, "COUNT can't be negative");
      } else if (hasValue && option.is("MAXLEN")) {
        maxLength = call.longArg(at + 1, 0, Long.MAX_VALUE, "MAXLEN can't be negative");
      } else {
        throw CommandError.syntax();
      }
    }
    ListValue list = Lists.read(call);
    long mark = count >= 0 ? call.reply().open() : 0;
    long wanted = count == 0 ? Long.MAX_VALUE : Math.abs(count);
    long found = replyIndexes(call, list, rank, wanted, maxLength == 0 ? list.size() : maxLength);
    if (count >= 0) {
      call.reply().close(mark, Reply.Shape.ARRAY, found);
    } else if (found == 0) {
      call.reply().nil();
    }
  }

  private static long rankArg(Call call, int index) {
    long rank = call.longArg(index, -Long.MAX_VALUE, Long.MAX_VALUE);
    if (rank == 0) {
      throw CommandError.of(
          "RANK can't be zero: use 1 to start from the first match, 2 from the second ... "
              + "or use negative to start from the end of the list");
    }
    return rank;
  }

  private static long replyIndexes(Call call, ListValue list, long rank, long wanted, long reach) {
    Slice element = call.arg(2);
    End side = rank > 0 ? End.LEFT : End.RIGHT;
    long size = list.size();
    long toSkip = Math.abs(rank) - 1;
    long found = 0;
    long steps = Math.min(size, reach);
    if (size > 0) {
      list.seek(side);
    }
    for (long step = 0; step < steps && found < wanted; step++) {
      if (list.matches(element) && toSkip-- <= 0) {
        call.reply().integer(side == End.LEFT ? step : size - 1 - step);
        found++;
      }
      list.stepFrom(side);
    }
    return found;
  }

  private static void lset(Call call) {
    ListValue list = Lists.write(call, 1);
    if (!list.key().exists()) {
      throw CommandError.noSuchKey();
    }
    long index = fromLeft(call.longArg(2), list.size());
    if (index < 0 || index >= list.size()) {
      throw CommandError.of("index out of range");
    }
    list.set(index, call.arg(3));
    call.changed(list.key(), LSET);
    call.reply().ok();
  }

  private static void linsert(Call call) {
    boolean after = call.arg(2).is("AFTER");
    if (!after && !call.arg(2).is("BEFORE")) {
      throw CommandError.syntax();
    }
    ListValue list = Lists.write(call, 1);
    if (!list.key().exists()) {
      call.reply().integer(0);
      return;
    }
    Slice pivot = call.arg(3);
    long index = 0;
    for (list.seek(End.LEFT); !list.matches(pivot); index++) {
      if (!list.stepFrom(End.LEFT)) {
        call.reply().integer(-1);
        return;
      }
    }
    list.insert(after ? index + 1 : index, call.arg(4));
    call.changed(list.key(), LINSERT);
    call.reply().integer(list.size());
  }

  private static void lrem(Call call) {
    long count = call.longArg(2, -Long.MAX_VALUE, Long.MAX_VALUE);
    ListValue list = Lists.write(call, 1);
    long limit = count == 0 ? Long.MAX_VALUE : Math.abs(count);
    End from = count < 0 ? End.RIGHT : End.LEFT;
    long removed = list.key().exists() ? list.removeEqual(call.arg(3), limit, from) : 0;
    if (removed > 0) {
      Lists.shortened(call, list.key(), LREM);
    }
    call.reply().integer(removed);
  }

  private static void ltrim(Call call) {
    long start = call.longArg(2);
    long stop = call.longArg(3);
    ListValue list = Lists.write(call, 1);
    long size = list.size();
    if (size > 0) {
      long first = Math.clamp(fromLeft(start, size), 0, size);
      list.drop(End.RIGHT, size - first - countFrom(first, stop, size));
      list.drop(End.LEFT, first);
      Lists.shortened(call, list.key(), LTRIM);
    }
    call.reply().ok();
  }

  /** A negative index counts from the right. */
  private static long fromLeft(long index, long size) {
    return index < 0 ? size + index : index;
  }

  /** How many elements there are from {@code first} to {@code stop}, which is as it was given. */
  private static long countFrom(long first, long stop, long size) {
    long last = Math.min(fromLeft(stop, size), size - 1);
    return last < first ? 0 : last - first + 1;
  }
}
