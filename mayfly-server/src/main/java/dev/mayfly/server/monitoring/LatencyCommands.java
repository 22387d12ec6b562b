package dev.mayfly.server.monitoring;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Tally;
import dev.mayfly.server.core.Timing;
import dev.mayfly.server.monitoring.Spikes.Spike;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Reply;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** LATENCY: the history of the commands that reached {@code latency-monitor-threshold}. */
public final class LatencyCommands implements Timing {
  private final Core core;
  private final Map<String, Spikes> events = new ConcurrentHashMap<>();

  private LatencyCommands(Core core) {
    this.core = core;
  }

  public static void install(Core core) {
    var latency = new LatencyCommands(core);
    var histograms = new Histograms(core);
    core.config()
        .watch(
            MonitoringSettings.LATENCY_THRESHOLD, millis -> core.timings.set(latency, millis > 0));
    core.config()
        .watch(MonitoringSettings.LATENCY_TRACKING, on -> core.timings.set(histograms, on));
    core.info().add("Latencystats", (_, fields) -> histograms.fillInfo(fields));

    CommandTable.Declarer commands = core.commands().group(Group.SERVER);
    commands.container("latency", "How long commands take.");
    List.of(
            commands.add(
                "latency|latest",
                2,
                "",
                "Returns each event's latest and worst delay.",
                latency::latest),
            commands.add(
                "latency|history", 3, "event", "Returns an event's delays.", latency::history),
            commands.add("latency|graph", 3, "event", "Draws an event's delays.", latency::graph),
            commands.add(
                "latency|doctor", 2, "", "Describes the delays in words.", latency::describe),
            commands.add(
                "latency|reset", -2, "[event ...]", "Forgets some events, or all.", latency::reset),
            commands.add(
                "latency|histogram",
                -2,
                "[command ...]",
                "Returns how commands' durations are spread.",
                histograms::reply))
        .forEach(command -> command.flags(Flag.ADMIN, Flag.NOSCRIPT, Flag.LOADING, Flag.STALE));
  }

  @Override
  public void timed(
      Tally tally, Session session, Command command, Args args, int calls, long nanos) {
    long millis = nanos / 1_000_000;
    long threshold = core.config().get(MonitoringSettings.LATENCY_THRESHOLD);
    if (threshold > 0 && millis >= threshold && tally.isShown()) {
      record(command.has(Flag.FAST) ? "fast-command" : "command", millis);
    }
  }

  private void record(String event, long millis) {
    long seconds = core.clock().millis() / 1000;
    events.compute(
        event, (_, spikes) -> (spikes == null ? Spikes.NONE : spikes).with(seconds, millis));
  }

  private void latest(Call call) {
    Reply reply = call.reply();
    Map<String, Spikes> sorted = new TreeMap<>(events);
    reply.array(sorted.size());
    sorted.forEach(
        (event, spikes) -> {
          reply.array(6);
          reply.bulk(event);
          reply.integer(spikes.history().getLast().seconds());
          reply.integer(spikes.history().getLast().millis());
          reply.integer(spikes.maxMillis());
          reply.integer(spikes.sumMillis());
          reply.integer(spikes.count());
        });
  }

  private void history(Call call) {
    List<Spike> history = events.getOrDefault(call.arg(2).toString(), Spikes.NONE).history();
    call.reply().array(history.size());
    for (Spike spike : history) {
      call.reply().array(2);
      call.reply().integer(spike.seconds());
      call.reply().integer(spike.millis());
    }
  }

  private void graph(Call call) {
    String event = call.arg(2).toString();
    Spikes spikes = events.get(event);
    if (spikes == null) {
      throw CommandError.of("No samples available for event '" + event + "'");
    }
    call.reply().verbatim("txt", spikes.graph(event, core.clock().millis() / 1000));
  }

  private void describe(Call call) {
    long threshold = core.config().get(MonitoringSettings.LATENCY_THRESHOLD);
    StringBuilder text = new StringBuilder();
    new TreeMap<>(events)
        .forEach(
            (event, spikes) ->
                text.append(
                    "%s: %s spikes, of %s ms on average and %s ms at worst.\n"
                        .formatted(
                            event,
                            spikes.count(),
                            spikes.sumMillis() / spikes.count(),
                            spikes.maxMillis())));
    if (!text.isEmpty()) {
      text.append(
          "SLOWLOG GET names the commands. A fast command is slow only for a large value, or a machine short of CPU or memory.\n");
    } else if (threshold == 0) {
      text.append(
          "Latency monitoring is off. Turn it on with CONFIG SET latency-monitor-threshold <milliseconds>.\n");
    } else {
      text.append("No command has taken ").append(threshold).append(" ms.\n");
    }
    call.reply().verbatim("txt", text.toString());
  }

  private void reset(Call call) {
    int forgotten = 0;
    for (int index = 2; index < call.argc(); index++) {
      forgotten += events.remove(call.arg(index).toString()) == null ? 0 : 1;
    }
    if (call.argc() == 2) {
      forgotten = events.size();
      events.clear();
    }
    call.reply().integer(forgotten);
  }
}
