package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One cache's metrics, and the log of failures that no caller is told of. */
final class Meters {
  private static final Logger LOG = LoggerFactory.getLogger(CacheService.class);
  private static final long WARNING_PAUSE_NANOS = Duration.ofSeconds(10).toNanos();

  enum Fault {
    READ("the server did not answer a read"),
    WRITE("a write or invalidation failed"),
    UNREADABLE("a value is unreadable and counts as a miss"),
    REFRESH("a refresh failed"),
    STALE("a load failed and a stale value was served"),
    TRACKING("the local tier is off until the server tracks keys again");

    private final String message;

    Fault(String message) {
      this.message = message;
    }
  }

  final Counter localHits;
  final Counter hits;
  final Counter misses;
  final Counter puts;
  final Counter invalidations;
  final Timer successfulLoads;
  final Timer failedLoads;

  private final String cache;
  private final Map<Fault, Counter> faults = new EnumMap<>(Fault.class);
  private final Map<Fault, Long> warnedNanos = new ConcurrentHashMap<>();

  Meters(MeterRegistry registry, String cache) {
    this.cache = cache;
    localHits = registry.counter("mayfly.cache.gets", "cache", cache, "result", "local");
    hits = registry.counter("mayfly.cache.gets", "cache", cache, "result", "hit");
    misses = registry.counter("mayfly.cache.gets", "cache", cache, "result", "miss");
    puts = registry.counter("mayfly.cache.puts", "cache", cache);
    invalidations = registry.counter("mayfly.cache.invalidations", "cache", cache);
    successfulLoads = registry.timer("mayfly.cache.loads", "cache", cache, "result", "success");
    failedLoads = registry.timer("mayfly.cache.loads", "cache", cache, "result", "failure");
    for (Fault fault : Fault.values()) {
      String kind = fault.name().toLowerCase(Locale.ROOT);
      faults.put(fault, registry.counter("mayfly.cache.faults", "cache", cache, "kind", kind));
    }
  }

  /** Counts every fault, and logs a few: in an outage there is one for each request. */
  void record(Fault fault, Throwable cause) {
    requireNonNull(faults.get(fault)).increment();
    long now = System.nanoTime();
    Long warned = warnedNanos.get(fault);
    if (warned == null || now - warned > WARNING_PAUSE_NANOS) {
      warnedNanos.put(fault, now);
      LOG.warn("Cache '{}': {}", cache, fault.message, Futures.unwrap(cause));
    }
  }
}
