package dev.mayfly.server.strings;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.WRITE;
import static dev.mayfly.server.strings.SetOptions.GET;
import static dev.mayfly.server.strings.SetOptions.IFEQ;
import static dev.mayfly.server.strings.SetOptions.KEEPTTL;
import static dev.mayfly.server.strings.SetOptions.NX;
import static dev.mayfly.server.strings.SetOptions.XX;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.string.Strings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.keys.Deadlines;
import dev.mayfly.server.keys.TimeForm;

/** The commands that replace a key's value with a string. */
public final class SetCommands {
  static final Event SET = new Event('$', "set");
  static final String DEADLINE_SYNTAX =
      "EX seconds | PX milliseconds | EXAT unix-seconds | PXAT unix-milliseconds";

  private SetCommands() {}

  public static void install(Core core) {
    Declarer strings = core.commands().group(Group.STRING);
    strings
        .add(
            "set",
            -3,
            "key value [NX | XX | IFEQ value] [GET] [" + DEADLINE_SYNTAX + "] [KEEPTTL]",
            "Stores a string. With both KEEPTTL and a deadline, the deadline applies only if the key has none.",
            call -> set(call, 2, SetOptions.parse(call, 3, NX | XX | IFEQ | GET | KEEPTTL)))
        .flags(WRITE, DENYOOM, BRIEF)
        .key("RW access update variable_flags");
    strings
        .add(
            "setex",
            4,
            "key seconds value",
            "Stores a string that lives for so many seconds.",
            call -> set(call, 3, SetOptions.of(call, 0).expiring(call, TimeForm.EX, 2)))
        .flags(WRITE, DENYOOM, BRIEF)
        .key("OW update");
    strings
        .add(
            "psetex",
            4,
            "key milliseconds value",
            "Stores a string that lives for so many milliseconds.",
            call -> set(call, 3, SetOptions.of(call, 0).expiring(call, TimeForm.PX, 2)))
        .flags(WRITE, DENYOOM, BRIEF)
        .key("OW update");
    strings
        .add(
            "getset",
            3,
            "key value",
            "Stores a string and returns the old one.",
            call -> set(call, 2, SetOptions.of(call, GET)))
        .flags(WRITE, DENYOOM, FAST)
        .key("RW access update");
    strings
        .add(
            "setnx",
            3,
            "key value",
            "Stores a string unless the key exists.",
            call -> call.reply().integer(setAll(call, 1, 3, SetOptions.of(call, NX))))
        .flags(WRITE, DENYOOM, FAST)
        .key("OW insert");
    strings
        .add(
            "mset",
            -3,
            "key value [key value ...]",
            "Stores several strings at once.",
            SetCommands::mset)
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.range(1, -1, 2, "OW update"));
    strings
        .add(
            "msetnx",
            -3,
            "key value [key value ...]",
            "Stores several strings, if none of the keys exists.",
            call -> call.reply().integer(setAll(call, 1, call.argc(), SetOptions.of(call, NX))))
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.range(1, -1, 2, "OW insert"));
    strings
        .add(
            "msetex",
            -4,
            "numkeys key value [key value ...] [NX | XX] [" + DEADLINE_SYNTAX + "] [KEEPTTL]",
            "Stores several strings with one deadline.",
            SetCommands::msetex)
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.counted(1, 2, "OW update"));
  }

  private static void set(Call call, int valueIndex, SetOptions options) {
    Key key = call.open(1, options.has(GET) ? Intent.READ_WRITE : Intent.WRITE);
    if (options.has(GET | IFEQ)) {
      Call.require(key, Kind.STRING);
    }
    boolean stores =
        allows(options, key)
            && (!options.has(IFEQ) || StringCommands.holds(key, call.arg(options.expectedIndex)));
    if (options.has(GET)) {
      StringCommands.replyWithValue(call, key);
    } else if (stores) {
      call.reply().ok();
    } else {
      call.reply().nil();
    }
    if (stores) {
      store(call, key, call.arg(valueIndex), options);
    }
  }

  private static void mset(Call call) {
    setAll(call, 1, call.argc(), SetOptions.of(call, 0));
    call.reply().ok();
  }

  private static void msetex(Call call) {
    long end =
        2 + 2 * call.longArg(1, 1, Integer.MAX_VALUE, "invalid numkeys value or out of range");
    if (end > call.argc()) {
      throw CommandError.syntax();
    }
    call.reply()
        .integer(setAll(call, 2, (int) end, SetOptions.parse(call, (int) end, NX | XX | KEEPTTL)));
  }

  /** Stores all the pairs, or none if the condition fails for one. */
  private static boolean setAll(Call call, int from, int end, SetOptions options) {
    if ((end - from) % 2 != 0) {
      throw CommandError.wrongArity(call.command());
    }
    for (int index = from; index < end && options.has(NX | XX); index += 2) {
      if (!allows(options, call.open(index, Intent.WRITE))) {
        return false;
      }
    }
    for (int index = from; index < end; index += 2) {
      store(call, call.open(index, Intent.WRITE), call.arg(index + 1), options);
    }
    return true;
  }

  private static boolean allows(SetOptions options, Key key) {
    return !options.has(key.exists() ? NX : XX);
  }

  private static void store(Call call, Key key, Slice value, SetOptions options) {
    boolean keeps = options.has(KEEPTTL) && key.deadlineMillis() != NO_DEADLINE;
    long askedMillis = keeps ? key.deadlineMillis() : options.deadlineMillis;
    if (!keeps && Deadlines.hasCome(call, askedMillis)) {
      if (call.reportsExpiry(key)) {
        Strings.set(key, value, askedMillis);
        call.changed(key, SET);
      }
      if (key.exists()) {
        Deadlines.end(call, key);
      }
      return;
    }
    long deadlineMillis = call.deadlineForValue(key, askedMillis, !keeps && options.namesTtl());
    Strings.set(key, value, deadlineMillis);
    if (call.logs()) {
      Effects effect = call.effect("SET").add(key.name()).add(value);
      if (deadlineMillis != NO_DEADLINE) {
        effect.add("PXAT").add(deadlineMillis);
      }
    }
    call.changed(key, SET);
    if (!keeps && options.namesDeadline()) {
      call.dispatcher().changes().noticed(key, Event.EXPIRE);
    }
  }
}
