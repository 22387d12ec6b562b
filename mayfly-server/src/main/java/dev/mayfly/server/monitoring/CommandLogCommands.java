package dev.mayfly.server.monitoring;

import static dev.mayfly.server.monitoring.MonitoringSettings.REPLY_LARGER_THAN;
import static dev.mayfly.server.monitoring.MonitoringSettings.REPLY_LENGTH;
import static dev.mayfly.server.monitoring.MonitoringSettings.REQUEST_LARGER_THAN;
import static dev.mayfly.server.monitoring.MonitoringSettings.REQUEST_LENGTH;
import static dev.mayfly.server.monitoring.MonitoringSettings.SLOWER_THAN;
import static dev.mayfly.server.monitoring.MonitoringSettings.SLOW_LENGTH;

import dev.mayfly.server.config.Setting;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Tally;
import dev.mayfly.server.resp.Args;
import java.util.List;

/** COMMANDLOG, and SLOWLOG, which is another name for its log of slow commands. */
public final class CommandLogCommands {
  /** Quick commands that are timed together could add up to a threshold below this. */
  private static final long FINE_THRESHOLD_MICROS = 1000;

  private static final int USUAL_COUNT = 10;
  private static final String TYPES = "<SLOW | LARGE-REQUEST | LARGE-REPLY>";

  private final CommandLog slow;
  private final CommandLog requests;
  private final CommandLog replies;

  private CommandLogCommands(Core core) {
    slow = new CommandLog(core, SLOWER_THAN, SLOW_LENGTH);
    requests = new CommandLog(core, REQUEST_LARGER_THAN, REQUEST_LENGTH);
    replies = new CommandLog(core, REPLY_LARGER_THAN, REPLY_LENGTH);
    core.config()
        .watch(SLOWER_THAN, _ -> core.setTimesEachCall(slow.threshold() < FINE_THRESHOLD_MICROS));
    for (Setting<Long> size : List.of(REQUEST_LARGER_THAN, REPLY_LARGER_THAN)) {
      core.config()
          .watch(
              size,
              _ -> core.setLargeCallBytes(Math.min(requests.threshold(), replies.threshold())));
    }
  }

  public static void install(Core core) {
    var logs = new CommandLogCommands(core);
    core.timings.add(logs::timed);
    core.sizeListeners.add(logs::large);
    logs.declare(core.commands().group(Group.SERVER));
  }

  private void declare(CommandTable.Declarer commands) {
    commands.container("slowlog", "The log of slow commands.");
    commands.container(
        "commandlog", "The logs of slow commands, large requests and large replies.");
    List.of(
            commands.add(
                "slowlog|get",
                -2,
                "[count]",
                "Returns the latest entries: 10, or with -1, all.",
                this::getSlow),
            commands.add(
                "slowlog|len",
                2,
                "",
                "Counts the entries.",
                call -> call.reply().integer(slow.length())),
            commands.add("slowlog|reset", 2, "", "Empties the log.", call -> reset(call, slow)),
            commands.add(
                "commandlog|get",
                4,
                "count " + TYPES,
                "Returns a log's latest entries, or with -1, all.",
                this::get),
            commands.add(
                "commandlog|len",
                3,
                TYPES,
                "Counts a log's entries.",
                call -> call.reply().integer(named(call, 2).length())),
            commands.add(
                "commandlog|reset",
                3,
                TYPES,
                "Empties a log.",
                call -> reset(call, named(call, 2))))
        .forEach(command -> command.flags(Flag.ADMIN, Flag.LOADING, Flag.STALE));
  }

  private void timed(
      Tally tally, Session session, Command command, Args args, int calls, long nanos) {
    long micros = nanos / 1000;
    if (micros >= slow.threshold() && tally.isShown()) {
      slow.offer(session, command, args, micros, calls);
    }
  }

  private void large(
      Session session, Command command, Args args, long requestBytes, long replyBytes) {
    // A misspelt subcommand may hold a password in a place that nothing knows of.
    if (command.subcommands().isEmpty()) {
      requests.offer(session, command, args, requestBytes, 1);
      replies.offer(session, command, args, replyBytes, 1);
    }
  }

  private void getSlow(Call call) {
    if (call.argc() > 3) {
      throw CommandError.subcommandSyntax(call);
    }
    slow.replyWithLatest(call.argc() == 2 ? USUAL_COUNT : count(call), call.reply());
  }

  private void get(Call call) {
    long count = count(call);
    named(call, 3).replyWithLatest(count, call.reply());
  }

  private static void reset(Call call, CommandLog log) {
    log.reset();
    call.reply().ok();
  }

  private static long count(Call call) {
    long count = call.longArg(2, -1, Long.MAX_VALUE, "count should be greater than or equal to -1");
    return count < 0 ? Long.MAX_VALUE : count;
  }

  private CommandLog named(Call call, int index) {
    if (call.arg(index).is("SLOW")) {
      return slow;
    }
    if (call.arg(index).is("LARGE-REQUEST")) {
      return requests;
    }
    if (call.arg(index).is("LARGE-REPLY")) {
      return replies;
    }
    throw CommandError.of("type should be one of the following: slow, large-request, large-reply");
  }
}
