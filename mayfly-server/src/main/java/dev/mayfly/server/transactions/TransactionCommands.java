package dev.mayfly.server.transactions;

import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NOT_QUEUED;
import static dev.mayfly.server.core.Flag.NO_MULTI;
import static dev.mayfly.server.core.Flag.SKIP_COMMANDLOG;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Transaction;

/** EXEC locks the shards of all queued and watched keys at once, and so is atomic. */
public final class TransactionCommands {
  private TransactionCommands() {}

  public static void install(Core core) {
    Watches watches = new Watches(core);
    Declarer commands = core.commands().group(Group.TRANSACTIONS);
    commands
        .add("multi", 1, "", "Starts queueing commands.", TransactionCommands::multi)
        .flags(NOSCRIPT, LOADING, STALE, FAST, NO_MULTI, ALLOW_BUSY);
    commands
        .add(
            "exec",
            1,
            "",
            "Runs the queued commands atomically, unless a watched key has changed.",
            TransactionCommands::exec)
        .flags(NOSCRIPT, LOADING, STALE, SKIP_COMMANDLOG, NOT_QUEUED)
        .alsoLocks(TransactionCommands::shards)
        .demands(
            call ->
                call.session().transaction == null
                    ? Command.NO_DEMAND
                    : call.session().transaction.demand());
    commands
        .add("discard", 1, "", "Drops the queued commands.", TransactionCommands::discard)
        .flags(NOSCRIPT, LOADING, STALE, FAST, ALLOW_BUSY, NOT_QUEUED);
    commands
        .add(
            "watch",
            -2,
            "key [key ...]",
            "Makes the next EXEC fail if one of these keys changes.",
            call -> watch(call, watches))
        .flags(NOSCRIPT, LOADING, STALE, FAST, NO_MULTI, ALLOW_BUSY)
        .keys(KeySpec.range(1, -1, 1, "RO"));
    commands
        .add("unwatch", 1, "", "Stops watching keys.", TransactionCommands::unwatch)
        .flags(NOSCRIPT, LOADING, STALE, FAST, ALLOW_BUSY);
    core.info()
        .add(
            "Clients",
            (call, fields) -> {
              fields.put(
                  "watching_clients",
                  core.sessions().all().stream()
                      .filter(session -> session.attachment(Transaction.Watch.class) != null)
                      .count());
              fields.put("total_watched_keys", watches.watchedKeys());
            });
  }

  private static void multi(Call call) {
    call.session().transaction = new Transaction();
    call.reply().ok();
  }

  private static long shards(Call call) {
    Transaction transaction = call.session().transaction;
    Transaction.Watch watch = call.session().attachment(Transaction.Watch.class);
    return (transaction == null ? 0 : transaction.shards()) | (watch == null ? 0 : watch.shards());
  }

  private static void exec(Call call) {
    Session session = call.session();
    Transaction transaction = session.transaction;
    if (transaction == null) {
      throw CommandError.of("EXEC without MULTI");
    }
    Transaction.Watch watch = session.attachment(Transaction.Watch.class);
    boolean intact = watch == null || watch.isIntact(call);
    session.endTransaction();
    if (call.isOutOfMemory()) {
      throw new CommandError(
          "EXECABORT Transaction discarded because of: " + CommandError.outOfMemory().text());
    }
    if (transaction.isSpoiled()) {
      throw new CommandError("EXECABORT Transaction discarded because of previous errors.");
    }
    if (!intact) {
      call.reply().nilArray();
      return;
    }
    call.reply().array(transaction.queue().size());
    for (Transaction.Queued queued : transaction.queue()) {
      try {
        call.dispatcher()
            .dispatchNested(call, session, queued.command(), queued.args(), call.reply());
      } catch (CommandError error) {
        call.reply().error(error.text());
      }
    }
  }

  private static void discard(Call call) {
    if (call.session().transaction == null) {
      throw CommandError.of("DISCARD without MULTI");
    }
    call.session().endTransaction();
    call.reply().ok();
  }

  private static void watch(Call call, Watches watches) {
    for (int index = 1; index < call.argc() && !call.session().isKilled(); index++) {
      watches.watch(call, index);
    }
    call.reply().ok();
  }

  private static void unwatch(Call call) {
    call.session().detach(Transaction.Watch.class);
    call.reply().ok();
  }
}
