package dev.mayfly.server.monitoring;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Durations;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Tally;
import dev.mayfly.server.core.Timing;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Reply;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Each command's durations, for LATENCY HISTOGRAM and INFO. Each thread counts its own. */
final class Histograms implements Timing {
  /** The bounds that LATENCY HISTOGRAM reports are this, doubled again and again. */
  private static final long FIRST_BOUND_NANOS = 1024;

  private final Core core;

  Histograms(Core core) {
    this.core = core;
  }

  @Override
  public void timed(
      Tally tally, Session session, Command command, Args args, int calls, long nanos) {
    tally.countDuration(command, calls == 1 ? nanos : nanos / calls, calls);
  }

  void fillInfo(Map<String, Object> fields) {
    List<String> percentiles = core.config().get(MonitoringSettings.PERCENTILES);
    if (percentiles.isEmpty() || !core.config().get(MonitoringSettings.LATENCY_TRACKING)) {
      return;
    }
    durationsOf(core.commands().all())
        .forEach(
            (name, durations) ->
                fields.put(
                    "latency_percentiles_usec_" + name,
                    percentiles.stream()
                        .map(percent -> percentile(durations, percent))
                        .collect(joining(","))));
  }

  void reply(Call call) {
    Set<Command> asked = new LinkedHashSet<>(call.argc() == 2 ? core.commands().all() : List.of());
    for (int index = 2; index < call.argc(); index++) {
      Command command = core.commands().lookUp(call.arg(index).toString());
      if (command != null) {
        asked.add(command);
        asked.addAll(command.subcommands());
      }
    }
    Reply reply = call.reply();
    Map<String, Durations> found = durationsOf(asked);
    reply.map(found.size());
    found.forEach(
        (name, durations) -> {
          reply.bulk(name);
          reply.map(2);
          reply.bulk("calls");
          reply.integer(durations.count());
          reply.bulk("histogram_usec");
          replyWithRunningCounts(durations, reply);
        });
  }

  private Map<String, Durations> durationsOf(Collection<Command> commands) {
    Tally total = core.stats().totalWithDurations();
    Map<String, Durations> found = new LinkedHashMap<>();
    for (Command command : commands) {
      Durations durations = total.durations(command);
      if (durations != null && durations.count() > 0) {
        found.put(command.name(), durations);
      }
    }
    return found;
  }

  private static String percentile(Durations durations, String percent) {
    long nanos = durations.percentileNanos(Double.parseDouble(percent));
    return String.format(Locale.ROOT, "p%s=%.3f", percent, nanos / 1000.0);
  }

  private static void replyWithRunningCounts(Durations durations, Reply reply) {
    long mark = reply.open();
    int pairs = 0;
    long reported = 0;
    for (long bound = FIRST_BOUND_NANOS; reported < durations.count(); bound *= 2) {
      long count = durations.countUpTo(bound - 1);
      if (count > reported) {
        reply.integer(bound / 1000);
        reply.integer(count);
        reported = count;
        pairs++;
      }
    }
    reply.close(mark, Reply.Shape.MAP, pairs);
  }
}
