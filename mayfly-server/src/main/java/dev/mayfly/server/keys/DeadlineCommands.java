package dev.mayfly.server.keys;

import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;

/** Setting, reading and removing a key's deadline. */
public final class DeadlineCommands {
  private DeadlineCommands() {}

  public static void install(Core core) {
    Declarer keys = core.commands().group(Group.GENERIC);
    setter(keys, "expire", "seconds", "Sets a key's time to live, in seconds.", TimeForm.EX);
    setter(
        keys,
        "pexpire",
        "milliseconds",
        "Sets a key's time to live, in milliseconds.",
        TimeForm.PX);
    setter(keys, "expireat", "unix-seconds", "Sets a key's deadline, in seconds.", TimeForm.EXAT);
    setter(
        keys,
        "pexpireat",
        "unix-milliseconds",
        "Sets a key's deadline, in milliseconds.",
        TimeForm.PXAT);
    getter(keys, "ttl", "Returns the seconds left", TimeForm.EX);
    getter(keys, "pttl", "Returns the milliseconds left", TimeForm.PX);
    getter(keys, "expiretime", "Returns the deadline in seconds", TimeForm.EXAT);
    getter(keys, "pexpiretime", "Returns the deadline in milliseconds", TimeForm.PXAT);
    keys.add("persist", 2, "key", "Removes a key's deadline.", DeadlineCommands::persist)
        .flags(WRITE, FAST)
        .key("RW update");
  }

  private static void setter(
      Declarer keys, String name, String unit, String summary, TimeForm form) {
    keys.add(name, -3, "key " + unit + " [NX | XX] [GT | LT]", summary, call -> expire(call, form))
        .flags(WRITE, FAST)
        .key("RW update");
  }

  private static void getter(Declarer keys, String name, String summary, TimeForm form) {
    keys.add(
            name,
            2,
            "key",
            summary + "; -1 for no deadline, -2 for no key.",
            call -> ttl(call, form))
        .flags(READONLY, FAST)
        .key("RO access");
  }

  private static void expire(Call call, TimeForm form) {
    int condition = DeadlineCondition.parse(call, 3, call.argc());
    long deadlineMillis = form.deadlineMillis(call, 2, Long.MIN_VALUE);
    Key key = call.open(1, Intent.WRITE);
    boolean applies =
        key.exists() && DeadlineCondition.holds(condition, key.deadlineMillis(), deadlineMillis);
    if (applies) {
      Deadlines.set(call, key, deadlineMillis, form.isRelative());
    }
    call.reply().integer(applies);
  }

  private static void ttl(Call call, TimeForm form) {
    Key key = call.open(1, Intent.PEEK);
    long deadlineMillis = key.deadlineMillis();
    call.reply()
        .integer(
            !key.exists()
                ? -2
                : deadlineMillis == Key.NO_DEADLINE
                    ? -1
                    : form.express(deadlineMillis, call.nowMillis()));
  }

  private static void persist(Call call) {
    call.reply().integer(Deadlines.remove(call, call.open(1, Intent.WRITE)));
  }
}
