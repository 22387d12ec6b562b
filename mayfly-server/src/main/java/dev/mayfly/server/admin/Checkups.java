package dev.mayfly.server.admin;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.doctor.Doctor;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.doctor.Report;
import java.time.Duration;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The doctor's latest report, shared by all visitors. It is made only when asked for, and seldom
 * enough that the server spends about a hundredth of one core on it, however many pages are open.
 */
final class Checkups {
  private static final int SAMPLED_KEYS = 10_000;
  private static final int REST_PER_WORK = 100;
  private static final long MIN_REST_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long MAX_REST_NANOS = Duration.ofSeconds(15).toNanos();

  /** A report, and how long ago it was finished. */
  record Checkup(long ageMillis, Report report) {}

  private final LongSupplier nanoClock;
  private @Nullable Report report;
  private Set<String> databases = Set.of();
  private long finishedNanos;
  private long restNanos;
  private long pausedNanos;

  Checkups(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  synchronized Checkup latest(Endpoint visitor) {
    long startNanos = nanoClock.getAsLong();
    if (report == null || startNanos - finishedNanos >= restNanos) {
      pausedNanos = 0;
      Set<String> inUse =
          Info.parse(Replies.text(visitor.call("INFO", "keyspace"))).table("db").keySet();
      report = new Doctor(visitor, SAMPLED_KEYS, this::pause).examine();
      databases = inUse;
      finishedNanos = nanoClock.getAsLong();
      long workNanos = finishedNanos - startNanos - pausedNanos;
      restNanos = Math.clamp(workNanos * REST_PER_WORK, MIN_REST_NANOS, MAX_REST_NANOS);
    }
    requireSight(visitor);
    return new Checkup(Duration.ofNanos(nanoClock.getAsLong() - finishedNanos).toMillis(), report);
  }

  /**
   * The report may have been made for another user, so this one must be able to learn all of it.
   */
  private void requireSight(Endpoint visitor) {
    Replies.text(visitor.call("INFO", "cluster"));
    for (String database : databases.isEmpty() ? Set.of("0") : databases) {
      Replies.text(visitor.call("SELECT", database));
      Replies.list(visitor.call("SCAN", 0, "COUNT", 1));
      // Only a pattern for every key allows both of these names.
      Replies.number(visitor.call("PTTL", ""));
      Replies.number(visitor.call("PTTL", "*"));
    }
  }

  private void pause(Duration duration) {
    Doctor.sleep(duration);
    pausedNanos += duration.toNanos();
  }
}
