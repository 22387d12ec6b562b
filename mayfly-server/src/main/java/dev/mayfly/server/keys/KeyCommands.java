package dev.mayfly.server.keys;

import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;

/** Deleting, testing, renaming, copying and moving keys of any type. */
public final class KeyCommands {
  private static final Event RENAME_FROM = new Event('g', "rename_from");
  private static final Event RENAME_TO = new Event('g', "rename_to");
  private static final Event MOVE_FROM = new Event('g', "move_from");
  private static final Event MOVE_TO = new Event('g', "move_to");
  private static final Event COPY_TO = new Event('g', "copy_to");
  private static final String SAME_KEY = "source and destination objects are the same";

  private KeyCommands() {}

  public static void install(Core core) {
    Declarer keys = core.commands().group(Group.GENERIC);
    keys.add(
            "del",
            -2,
            "key [key ...]",
            "Deletes keys. Large values are freed in the background.",
            KeyCommands::delete)
        .flags(WRITE, BRIEF)
        .keys(KeySpec.range(1, -1, 1, "RM delete"));
    keys.add("unlink", -2, "key [key ...]", "The same as DEL.", KeyCommands::delete)
        .flags(WRITE, FAST)
        .keys(KeySpec.range(1, -1, 1, "RM delete"));
    keys.add(
            "exists",
            -2,
            "key [key ...]",
            "Counts the keys that exist.",
            call -> count(call, Intent.PEEK))
        .flags(READONLY, FAST)
        .keys(KeySpec.range(1, -1, 1, "RO"));
    keys.add(
            "touch",
            -2,
            "key [key ...]",
            "Records an access to keys, and counts those that exist.",
            KeyCommands::touch)
        .flags(READONLY, FAST)
        .keys(KeySpec.range(1, -1, 1, "RO"));
    keys.add("type", 2, "key", "Returns the type of a key's value.", KeyCommands::type)
        .flags(READONLY, FAST)
        .key("RO");
    keys.add(
            "rename",
            3,
            "key newkey",
            "Renames a key, replacing any of the new name.",
            call -> rename(call, true))
        .flags(WRITE)
        .keys(KeySpec.at(1, "RW access delete"), KeySpec.at(2, "OW update"));
    keys.add(
            "renamenx",
            3,
            "key newkey",
            "Renames a key unless the new name is taken.",
            call -> rename(call, false))
        .flags(WRITE, FAST)
        .keys(KeySpec.at(1, "RW access delete"), KeySpec.at(2, "OW insert"));
    keys.add(
            "copy",
            -3,
            "source destination [DB db] [REPLACE]",
            "Copies a key with its deadline.",
            KeyCommands::copy)
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(1, "RO access"), KeySpec.at(2, "OW update"));
    keys.add("move", 3, "key db", "Moves a key to another database.", KeyCommands::move)
        .flags(WRITE, FAST)
        .key("RW access update");
  }

  private static void delete(Call call) {
    int deleted = 0;
    for (int index = 1; index < call.argc(); index++) {
      Key key = call.open(index, Intent.WRITE);
      if (key.exists()) {
        call.delete(key);
        deleted++;
      }
    }
    call.reply().integer(deleted);
  }

  private static void touch(Call call) {
    call.accessor()
        .setRecordsAccess(true); // it is the one command that CLIENT NO-TOUCH leaves alone
    count(call, Intent.READ);
    call.accessor().setRecordsAccess(!call.session().noTouch);
  }

  private static void count(Call call, Intent intent) {
    int existing = 0;
    for (int index = 1; index < call.argc(); index++) {
      existing += call.open(index, intent).exists() ? 1 : 0;
    }
    call.reply().integer(existing);
  }

  private static void type(Call call) {
    Key key = call.open(1, Intent.PEEK);
    call.reply().status(key.exists() ? key.kind().typeName() : "none");
  }

  private static void rename(Call call, boolean replaces) {
    Key source = call.open(1, Intent.WRITE);
    if (!source.exists()) {
      throw CommandError.noSuchKey();
    }
    boolean renames = !call.arg(1).equals(call.arg(2));
    if (renames) {
      Key target = call.open(1, call.database(), call.arg(2), Intent.WRITE);
      renames = replaces || !target.exists();
      if (renames) {
        prepareToMove(call, source, target);
        transfer(call, source, RENAME_FROM, emptied(target), RENAME_TO);
      }
    }
    if (replaces) {
      call.reply().ok();
    } else {
      call.reply().integer(renames);
    }
  }

  private static void copy(Call call) {
    int database = call.database();
    boolean replaces = false;
    for (int index = 3; index < call.argc(); index++) {
      if (call.arg(index).is("REPLACE")) {
        replaces = true;
      } else if (call.arg(index).is("DB") && index + 1 < call.argc()) {
        database = DatabaseCommands.databaseArg(call, ++index);
      } else {
        throw CommandError.syntax();
      }
    }
    if (database == call.database() && call.arg(1).equals(call.arg(2))) {
      throw CommandError.of(SAME_KEY);
    }
    Key source = call.open(1, Intent.READ);
    Key target = call.open(1, database, call.arg(2), Intent.WRITE);
    boolean copies = source.exists() && (replaces || !target.exists());
    if (copies) {
      call.reserve(source.footprint());
      emptied(target).copyFrom(source);
      call.changed(target, COPY_TO);
    }
    call.reply().integer(copies);
  }

  private static void move(Call call) {
    int database = DatabaseCommands.databaseArg(call, 2);
    if (database == call.database()) {
      throw CommandError.of(SAME_KEY);
    }
    Key source = call.open(1, Intent.WRITE);
    Key target = call.open(1, database, call.arg(1), Intent.WRITE);
    boolean moves = source.exists() && !target.exists();
    if (moves) {
      transfer(call, source, MOVE_FROM, target, MOVE_TO);
    }
    call.reply().integer(moves);
  }

  /** A value may be copied to another shard, and that must not fail after the target is gone. */
  private static void prepareToMove(Call call, Key source, Key target) {
    if (!source.shard().equals(target.shard())
        && !call.core().store().pool().prepare(source.footprint())) {
      throw CommandError.outOfMemory();
    }
  }

  private static void transfer(Call call, Key source, Event left, Key target, Event arrived) {
    target.moveFrom(source);
    if (target.takeCreated()) {
      call.dispatcher()
          .changes()
          .noticed(target, Event.NEW); // Valkey sends it before the other two
    }
    call.changed(source, left);
    call.changed(target, arrived);
  }

  /** A key that is replaced whole counts as a new one. */
  private static Key emptied(Key key) {
    if (key.exists()) {
      key.delete();
    }
    return key;
  }
}
