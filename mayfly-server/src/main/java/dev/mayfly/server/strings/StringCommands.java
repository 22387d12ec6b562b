package dev.mayfly.server.strings;

import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.string.Strings;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.keys.Deadlines;

/** The commands that read strings, or change a part of one. */
public final class StringCommands {
  private static final Event APPEND = new Event('$', "append");
  private static final Event SETRANGE = new Event('$', "setrange");

  private StringCommands() {}

  public static void install(Core core) {
    Declarer strings = core.commands().group(Group.STRING);
    strings
        .add(
            "get",
            2,
            "key",
            "Returns a string.",
            call -> replyWithValue(call, call.read(1, Kind.STRING)))
        .flags(READONLY, FAST)
        .key("RO access");
    strings
        .add("mget", -2, "key [key ...]", "Returns several strings.", StringCommands::mget)
        .flags(READONLY, FAST)
        .keys(KeySpec.range(1, -1, 1, "RO access"));
    strings
        .add(
            "getex",
            -2,
            "key [" + SetCommands.DEADLINE_SYNTAX + " | PERSIST]",
            "Returns a string and changes its deadline.",
            StringCommands::getex)
        .flags(WRITE, FAST)
        .key("RW access update");
    strings
        .add("getdel", 2, "key", "Returns a string and deletes it.", StringCommands::getdel)
        .flags(WRITE, FAST)
        .key("RW access delete");
    strings
        .add(
            "delifeq",
            3,
            "key value",
            "Deletes a string if it has the given value.",
            StringCommands::delifeq)
        .flags(WRITE, FAST)
        .key("RM delete");
    strings
        .add(
            "strlen",
            2,
            "key",
            "Returns a string's length.",
            call -> call.reply().integer(Strings.length(call.read(1, Kind.STRING))))
        .flags(READONLY, FAST)
        .key("RO");
    strings
        .add(
            "getrange", 4, "key start end", "Returns a part of a string.", StringCommands::getrange)
        .flags(READONLY, BRIEF)
        .key("RO access");
    strings
        .add("substr", 4, "key start end", "The same as GETRANGE.", StringCommands::getrange)
        .flags(READONLY)
        .key("RO access");
    strings
        .add("append", 3, "key value", "Adds to the end of a string.", StringCommands::append)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW insert");
    strings
        .add(
            "setrange",
            4,
            "key offset value",
            "Overwrites a part of a string, padding it with zeros.",
            StringCommands::setrange)
        .flags(WRITE, DENYOOM, BRIEF)
        .key("RW update");
    strings
        .add(
            "lcs",
            -3,
            "key1 key2 [LEN] [IDX] [MINMATCHLEN length] [WITHMATCHLEN]",
            "Finds the longest common subsequence of two strings.",
            call -> new CommonSubsequence(call).reply())
        .flags(READONLY)
        .keys(KeySpec.range(1, 2, 1, "RO access"));
  }

  static void replyWithValue(Call call, Key key) {
    if (key.exists() && key.kind() == Kind.STRING) {
      call.reply().bulk(key.bytes());
    } else {
      call.reply().nil();
    }
  }

  static boolean holds(Key key, Slice value) {
    return key.exists()
        && key.bytes().length() == value.length()
        && value.equals(Slice.of(key.bytes().toArray()));
  }

  /** The greatest length that a string may be given. */
  static long maxLength(Call call) {
    return call.session().replaying
        ? Ropes.MAX_BYTES
        : Math.min(call.core().config().get(Settings.PROTO_MAX_BULK_LEN), Ropes.MAX_BYTES);
  }

  private static void mget(Call call) {
    call.reply().array(call.argc() - 1);
    for (int index = 1; index < call.argc(); index++) {
      replyWithValue(call, call.open(index, Intent.READ));
    }
  }

  private static void getex(Call call) {
    SetOptions options = SetOptions.parse(call, 2, SetOptions.PERSIST);
    Key key = Call.require(call.open(1, Intent.READ_WRITE), Kind.STRING);
    replyWithValue(call, key);
    if (key.exists() && options.namesDeadline()) {
      Deadlines.set(call, key, options.deadlineMillis, options.namesTtl());
    } else if (options.has(SetOptions.PERSIST)) {
      Deadlines.remove(call, key);
    }
  }

  private static void getdel(Call call) {
    Key key = Call.require(call.open(1, Intent.READ_WRITE), Kind.STRING);
    replyWithValue(call, key);
    if (key.exists()) {
      delete(call, key);
    }
  }

  private static void delifeq(Call call) {
    Key key = call.write(1, Kind.STRING);
    boolean equal = holds(key, call.arg(2));
    if (equal) {
      delete(call, key);
    }
    call.reply().integer(equal);
  }

  private static void delete(Call call, Key key) {
    if (call.logs()) {
      call.effect("DEL").add(key.name());
    }
    call.delete(key);
  }

  private static void getrange(Call call) {
    long start = call.longArg(2);
    long end = call.longArg(3);
    Key key = call.read(1, Kind.STRING);
    int length = Strings.length(key);
    long first = Math.max(0, start < 0 ? length + start : start);
    long last = Math.min(length - 1, Math.max(0, end < 0 ? length + end : end));
    if (first > last || (start < 0 && end < 0 && start > end)) {
      call.reply().bulk("");
    } else {
      call.reply().bulk(key.bytes(), (int) first, (int) (last - first + 1));
    }
  }

  private static void append(Call call) {
    Key key = call.write(1, Kind.STRING);
    writeAt(call, key, Strings.length(key), call.arg(2), APPEND);
  }

  private static void setrange(Call call) {
    long offset = call.longArg(2);
    if (offset < 0) {
      throw CommandError.of("offset is out of range");
    }
    Key key = call.write(1, Kind.STRING);
    if (call.arg(3).length() == 0) {
      call.reply().integer(Strings.length(key));
    } else {
      writeAt(call, key, offset, call.arg(3), SETRANGE);
    }
  }

  private static void writeAt(Call call, Key key, long offset, Slice bytes, Event event) {
    if (offset > maxLength(call) - bytes.length()) {
      throw CommandError.of("string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    call.reserve(offset + bytes.length() - Strings.length(key));
    Strings.setRange(key, (int) offset, bytes);
    call.reply().integer(Strings.length(key));
    call.changed(key, event);
  }
}
