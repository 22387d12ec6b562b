package dev.mayfly.server.doctor;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.doctor.Report.Finding;
import dev.mayfly.server.doctor.Report.Forecast;
import dev.mayfly.server.doctor.Report.Prefix;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Examines a server with commands that change nothing, and reads no value. */
public final class Doctor {
  /** Long enough to span the gaps between bursts of eviction. */
  private static final Duration EVICTION_STEP = Duration.ofSeconds(1);

  private static final int EVICTION_STEPS = 3;
  private static final double SAMPLING_SHARE = 0.8;

  private final Endpoint server;
  private final int keyLimit;
  private final Consumer<Duration> pause;

  /** {@code pause} waits between readings of the eviction counter. */
  public Doctor(Endpoint server, int keyLimit, Consumer<Duration> pause) {
    this.server = server;
    this.keyLimit = keyLimit;
    this.pause = pause;
  }

  /** A pause that sleeps. */
  public static void sleep(Duration duration) {
    try {
      Thread.sleep(duration);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public Report examine() {
    return examine(_ -> true, _ -> {});
  }

  /** Samples the databases whose numbers pass the test, telling {@code progress} from 0 to 1. */
  Report examine(Predicate<String> databases, DoubleConsumer progress) {
    Info info = server.info();
    ServerFacts facts = ServerFacts.of(info);
    if (info.number("cluster_enabled") == 1) {
      // A cluster's replica would otherwise send every question on to its primary.
      server.call("READONLY");
    }
    Sample sample =
        new KeySampler(server, keyLimit, done -> progress.accept(done * SAMPLING_SHARE))
            .sample(keysByDatabase(info, databases));
    List<KeyGroup> groups = KeyGroup.of(sample.keys());
    List<RuleSummary> rules = facts.isMayfly() ? RuleSummary.read(server) : List.of();

    var lifetimes = new LifetimeChecks(sample, groups, rules, facts.isMayfly());
    var memory = new MemoryChecks(info);
    List<Finding> findings =
        Stream.of(
                lifetimes.cliffs(),
                lifetimes.immortalKeys(),
                memory.noLimit(),
                memory.cacheThatCannotEvict(),
                memory.littleToEvict(),
                memory.risingEvictions(watchEvictions(progress), EVICTION_STEP.toMillis()),
                memory.fragmentation())
            .flatMap(Optional::stream)
            .toList();
    progress.accept(1);
    return new Report(
        facts,
        sample.keys().size(),
        sample.estimated(),
        groups.stream().map(Prefix::of).toList(),
        Forecast.of(sample),
        findings);
  }

  private static Map<String, Long> keysByDatabase(Info info, Predicate<String> wanted) {
    Map<String, Long> sizes = new LinkedHashMap<>();
    info.table("db")
        .forEach(
            (database, row) -> {
              if (wanted.test(database) && row.number("keys") > 0) {
                sizes.put(database, row.number("keys"));
              }
            });
    return sizes;
  }

  /** Reads evicted_keys at even steps, for as long as it keeps rising. */
  private List<Long> watchEvictions(DoubleConsumer progress) {
    List<Long> readings = new ArrayList<>(List.of(server.info().number("evicted_keys")));
    long previous = 0;
    while (readings.size() <= EVICTION_STEPS && readings.getLast() > previous) {
      previous = readings.getLast();
      pause.accept(EVICTION_STEP);
      progress.accept(SAMPLING_SHARE + (1 - SAMPLING_SHARE) * readings.size() / EVICTION_STEPS);
      readings.add(server.info().number("evicted_keys"));
    }
    return readings;
  }
}
