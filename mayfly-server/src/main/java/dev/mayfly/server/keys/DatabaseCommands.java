package dev.mayfly.server.keys;

import static dev.mayfly.server.core.Category.DANGEROUS;
import static dev.mayfly.server.core.Category.KEYSPACE;
import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.STALE;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Key;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Changes;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;

/** Commands on whole databases. */
public final class DatabaseCommands {
  private DatabaseCommands() {}

  public static void install(Core core) {
    Declarer keys = core.commands().group(Group.GENERIC);
    keys.add(
            "scan",
            -2,
            "cursor [MATCH pattern] [COUNT count] [TYPE type] [NOTTL]",
            "Lists keys a few at a time; with NOTTL, only those that never expire.",
            call -> new KeyScan(call).scan())
        .flags(READONLY, ALL_SHARDS);
    keys.add(
            "keys",
            2,
            "pattern",
            "Lists all keys that match a pattern.",
            call -> new KeyScan(call).keys())
        .flags(READONLY, ALL_SHARDS)
        .categories(DANGEROUS);
    keys.add("randomkey", 1, "", "Returns the name of a random key.", DatabaseCommands::randomKey)
        .flags(READONLY, ALL_SHARDS);

    Declarer server = core.commands().group(Group.SERVER);
    server
        .add(
            "dbsize",
            1,
            "",
            "Counts the keys in the database.",
            call -> call.reply().integer(call.dispatcher().databases().size(call.database())))
        .flags(READONLY, FAST, ALL_SHARDS)
        .categories(KEYSPACE);
    server
        .add(
            "flushdb",
            -1,
            "[ASYNC | SYNC]",
            "Deletes all keys in the database.",
            call -> flush(call, call.database()))
        .flags(WRITE, ALL_SHARDS)
        .categories(KEYSPACE, DANGEROUS);
    server
        .add(
            "flushall",
            -1,
            "[ASYNC | SYNC]",
            "Deletes all keys in all databases.",
            call -> flush(call, Changes.ALL_DATABASES))
        .flags(WRITE, ALL_SHARDS)
        .categories(KEYSPACE, DANGEROUS);
    server
        .add(
            "swapdb",
            3,
            "first second",
            "Exchanges the contents of two databases.",
            DatabaseCommands::swap)
        .flags(WRITE, FAST, ALL_SHARDS)
        .categories(KEYSPACE, DANGEROUS);

    core.commands()
        .group(Group.CONNECTION)
        .add("select", 2, "db", "Chooses the connection's database.", DatabaseCommands::select)
        .flags(LOADING, STALE, FAST, ALLOW_BUSY);
  }

  static int databaseArg(Call call, int index) {
    return existing(call, call.longArg(index, Integer.MIN_VALUE, Integer.MAX_VALUE));
  }

  private static int existing(Call call, long database) {
    if (database < 0 || database >= call.core().store().databases()) {
      throw CommandError.of("DB index is out of range");
    }
    return (int) database;
  }

  private static void select(Call call) {
    call.session().database = databaseArg(call, 1);
    call.reply().ok();
  }

  private static void randomKey(Call call) {
    Key key = call.accessor().newKey();
    if (call.dispatcher().databases().randomKey(call.database(), key)) {
      call.reply().bulk(key.name());
    } else {
      call.reply().nil();
    }
  }

  private static void flush(Call call, int database) {
    boolean waits = call.argc() == 2 && call.arg(1).is("SYNC");
    if (call.argc() > 2 || (call.argc() == 2 && !waits && !call.arg(1).is("ASYNC"))) {
      throw CommandError.syntax();
    }
    call.dispatcher().changes().flush(database);
    if (waits) {
      call.dispatcher().databases().collectGarbage();
    }
    call.markForLog();
    call.reply().ok();
  }

  private static void swap(Call call) {
    long first = call.longArg(1, Integer.MIN_VALUE, Integer.MAX_VALUE, "invalid first DB index");
    long second = call.longArg(2, Integer.MIN_VALUE, Integer.MAX_VALUE, "invalid second DB index");
    if (existing(call, first) != existing(call, second)) {
      call.dispatcher().changes().swap((int) first, (int) second);
    }
    call.markForLog();
    call.reply().ok();
  }
}
