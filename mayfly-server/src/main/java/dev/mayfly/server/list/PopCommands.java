package dev.mayfly.server.list;

import static dev.mayfly.engine.list.End.LEFT;
import static dev.mayfly.engine.list.End.RIGHT;
import static dev.mayfly.server.core.Flag.BLOCKING;
import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.list.End;
import dev.mayfly.engine.list.ListValue;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.blocking.Blocking;
import dev.mayfly.server.blocking.MultiPop;
import dev.mayfly.server.blocking.Timeouts;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;
import org.jspecify.annotations.Nullable;

/** The commands that take elements from the ends of lists, and their blocking forms. */
final class PopCommands {
  private static final String TAKES = "RW access delete";
  private static final KeySpec[] MOVE_KEYS = {KeySpec.at(1, TAKES), KeySpec.at(2, "RW insert")};
  private static final KeySpec ALL_BUT_TIMEOUT = KeySpec.range(1, -2, 1, TAKES);
  private static final String MOVE = "source destination LEFT|RIGHT LEFT|RIGHT";
  private static final String MULTI_POP = "numkeys key [key ...] LEFT|RIGHT [COUNT count]";
  private static final Local<Slice> MOVING = new Local<>(_ -> new Slice());

  private PopCommands() {}

  static void declare(CommandTable.Declarer lists) {
    lists
        .add(
            "lpop",
            -2,
            "key [count]",
            "Takes the first elements of a list.",
            call -> pop(call, LEFT))
        .flags(WRITE, FAST)
        .key(TAKES);
    lists
        .add(
            "rpop",
            -2,
            "key [count]",
            "Takes the last elements of a list.",
            call -> pop(call, RIGHT))
        .flags(WRITE, FAST)
        .key(TAKES);
    lists
        .add(
            "blpop",
            -3,
            "key [key ...] timeout",
            "Takes the first element of a list, or waits for one.",
            call -> blockingPop(call, LEFT))
        .flags(WRITE, BLOCKING)
        .keys(ALL_BUT_TIMEOUT);
    lists
        .add(
            "brpop",
            -3,
            "key [key ...] timeout",
            "Takes the last element of a list, or waits for one.",
            call -> blockingPop(call, RIGHT))
        .flags(WRITE, BLOCKING)
        .keys(ALL_BUT_TIMEOUT);
    lists
        .add(
            "lmpop",
            -4,
            MULTI_POP,
            "Takes elements from the first list that has any.",
            call -> multiPop(call, false))
        .flags(WRITE)
        .keys(KeySpec.counted(1, 1, TAKES));
    lists
        .add(
            "blmpop",
            -5,
            "timeout " + MULTI_POP,
            "Takes elements from the first list that has any, or waits for some.",
            call -> multiPop(call, true))
        .flags(WRITE, BLOCKING)
        .keys(KeySpec.counted(2, 1, TAKES));
    lists
        .add(
            "lmove",
            5,
            MOVE,
            "Moves an element between the ends of lists.",
            call -> moveOrNil(call, Lists.endArg(call, 3), Lists.endArg(call, 4)))
        .flags(WRITE, DENYOOM, BRIEF)
        .keys(MOVE_KEYS);
    lists
        .add(
            "blmove",
            6,
            MOVE + " timeout",
            "Moves an element between the ends of lists, or waits for one.",
            call -> blockingMove(call, Lists.endArg(call, 3), Lists.endArg(call, 4)))
        .flags(WRITE, DENYOOM, BLOCKING)
        .keys(MOVE_KEYS);
    lists
        .add(
            "rpoplpush",
            3,
            "source destination",
            "Moves the last element of a list to the front of another.",
            call -> moveOrNil(call, RIGHT, LEFT))
        .flags(WRITE, DENYOOM, BRIEF)
        .keys(MOVE_KEYS);
    lists
        .add(
            "brpoplpush",
            4,
            "source destination timeout",
            "Moves the last element of a list to the front of another, or waits for one.",
            call -> blockingMove(call, RIGHT, LEFT))
        .flags(WRITE, DENYOOM, BLOCKING)
        .keys(MOVE_KEYS);
  }

  private static void pop(Call call, End side) {
    if (call.argc() > 3) {
      throw CommandError.wrongArity(call.command());
    }
    if (call.argc() == 3) {
      popCounted(call, side);
      return;
    }
    ListValue list = Lists.write(call, 1);
    if (list.key().exists()) {
      takeOne(call, list, side);
    } else {
      call.reply().nil();
    }
  }

  private static void popCounted(Call call, End side) {
    long count = call.longArg(2, 0, Long.MAX_VALUE, "value is out of range, must be positive");
    ListValue list = Lists.write(call, 1);
    if (!list.key().exists()) {
      call.reply().nilArray();
    } else if (count == 0) {
      call.reply().array(0);
    } else {
      takeMany(call, list, side, count);
    }
  }

  private static void blockingPop(Call call, End side) {
    int endOfKeys = call.argc() - 1;
    long deadlineMillis = Timeouts.deadlineFromSeconds(call, endOfKeys);
    ListValue list = announceFirstList(call, 1, endOfKeys);
    if (list == null) {
      Blocking.await(call, Kind.LIST, 1, endOfKeys, deadlineMillis);
      return;
    }
    takeOne(call, list, side);
    if (call.logs()) {
      logPop(call, list, side);
    }
  }

  private static void multiPop(Call call, boolean blocks) {
    int firstKey = blocks ? 3 : 2;
    int endOfKeys = MultiPop.endOfKeys(call, firstKey);
    End side = Lists.endArg(call, endOfKeys);
    long count = MultiPop.count(call, endOfKeys + 1);
    long deadlineMillis = blocks ? Timeouts.deadlineFromSeconds(call, 1) : 0;
    ListValue list = announceFirstList(call, firstKey, endOfKeys);
    if (list != null) {
      long taken = takeMany(call, list, side, count);
      if (call.logs()) {
        logPop(call, list, side).add(taken);
      }
    } else if (blocks) {
      Blocking.await(call, Kind.LIST, firstKey, endOfKeys, deadlineMillis);
    } else {
      call.reply().nilArray();
    }
  }

  /** Finds the first list that exists, and begins a reply of its name and one thing more. */
  private static @Nullable ListValue announceFirstList(Call call, int firstKey, int endOfKeys) {
    for (int index = firstKey; index < endOfKeys; index++) {
      ListValue list = Lists.write(call, index);
      if (list.key().exists()) {
        call.reply().array(2);
        call.reply().bulk(call.arg(index));
        return list;
      }
    }
    return null;
  }

  private static void takeOne(Call call, ListValue list, End side) {
    call.reply().bulk(list.seek(side).element());
    list.drop(side, 1);
    Lists.popped(call, list.key(), side);
  }

  private static long takeMany(Call call, ListValue list, End side, long wanted) {
    long count = Math.min(wanted, list.size());
    Lists.replyFrom(call.reply(), list.seek(side), side, count);
    list.drop(side, count);
    Lists.popped(call, list.key(), side);
    return count;
  }

  private static Effects logPop(Call call, ListValue list, End side) {
    return call.effect(side == LEFT ? "LPOP" : "RPOP").add(list.key().name());
  }

  private static void moveOrNil(Call call, End from, End to) {
    if (!move(call, from, to)) {
      call.reply().nil();
    }
  }

  private static void blockingMove(Call call, End from, End to) {
    int timeout = call.argc() - 1;
    long deadlineMillis = Timeouts.deadlineFromSeconds(call, timeout);
    if (move(call, from, to)) {
      if (call.logs()) {
        call.effect(timeout == 3 ? "RPOPLPUSH" : "LMOVE").add(call.args(), 1, timeout);
      }
    } else if (Blocking.canWait(call)) {
      Blocking.await(call, Kind.LIST, 1, 2, deadlineMillis);
    } else {
      call.reply().nil();
    }
  }

  /** Moves an element and replies with it, if there is one. */
  private static boolean move(Call call, End from, End to) {
    Key source = call.write(1, Kind.LIST);
    if (!source.exists()) {
      return false;
    }
    Key destination =
        call.arg(2).equals(call.arg(1))
            ? source
            : Call.require(call.open(1, call.database(), call.arg(2), Intent.WRITE), Kind.LIST);
    Slice element = call.local(MOVING).load(Lists.view(call, source).seek(from).element());
    // Pushing first keeps a list of one element, and its deadline, through a rotation.
    Lists.view(call, destination).push(to, element);
    Lists.view(call, source).drop(from, 1);
    Lists.pushed(call, destination, to);
    Lists.popped(call, source, from);
    call.dispatcher().tally().changes--; // a move counts as one change
    call.reply().bulk(element);
    element.load(0); // lets go of a large element
    return true;
  }
}
