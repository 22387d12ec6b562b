package dev.mayfly.server.doctor;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.doctor.Report.Finding;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds a memory limit, an eviction policy or an allocator that does not suit the data. */
final class MemoryChecks {
  private static final int ENOUGH_KEYS_TO_JUDGE = 20;
  private static final double PURE_CACHE_TTL_SHARE = 0.9;
  private static final double FEW_TTL_SHARE = 0.2;
  private static final double FRAGMENTED_RATIO = 1.5;
  private static final long REAL_WASTE = 32 * Units.MEGABYTE;
  private static final long LIMIT_STEP = 64 * Units.MEGABYTE;

  private final Info info;
  private final ServerFacts server;

  MemoryChecks(Info info) {
    this.info = info;
    server = ServerFacts.of(info);
  }

  Optional<Finding> noLimit() {
    if (!info.has("maxmemory") || server.maxmemoryBytes() > 0) {
      return Optional.empty();
    }
    return finding(
        "no-maxmemory",
        "No memory limit",
        "maxmemory is 0, and " + Units.size(server.usedMemoryBytes()) + " are in use",
        "The server will grow until the system swaps or kills it. Set a limit that the machine"
            + " can spare.",
        List.of(limitWithRoom()));
  }

  Optional<Finding> cacheThatCannotEvict() {
    if (!server.maxmemoryPolicy().equals("noeviction")
        || server.keys() < ENOUGH_KEYS_TO_JUDGE
        || server.keysWithTtl() < PURE_CACHE_TTL_SHARE * server.keys()) {
      return Optional.empty();
    }
    return finding(
        "noeviction-cache",
        "A cache that cannot evict",
        policyAndTtls(),
        "At the memory limit, writes will fail. If every key can be rebuilt, let the server drop"
            + " the least useful ones.",
        List.of(policyForAllKeys()));
  }

  Optional<Finding> littleToEvict() {
    if (!server.maxmemoryPolicy().startsWith("volatile-")
        || server.keys() < ENOUGH_KEYS_TO_JUDGE
        || server.keysWithTtl() >= FEW_TTL_SHARE * server.keys()) {
      return Optional.empty();
    }
    return finding(
        "volatile-without-ttl",
        "The eviction policy has little to evict",
        policyAndTtls(),
        "This policy evicts only keys with a TTL; when those are gone, writes will fail. Give the"
            + " cached keys a TTL, or let the server evict any key.",
        List.of(policyForAllKeys()));
  }

  /** Judges readings of evicted_keys that were taken {@code stepMillis} apart. */
  Optional<Finding> risingEvictions(List<Long> readings, long stepMillis) {
    int steps = readings.size() - 1;
    for (int i = 0; i < steps; i++) {
      if (readings.get(i + 1) <= readings.get(i)) {
        return Optional.empty();
      }
    }
    if (steps == 0) {
      return Optional.empty();
    }
    return finding(
        "rising-evictions",
        "Evictions are rising steadily",
        "evicted_keys rose in each of %d readings, by %s in %s, to %s; the limit is %s"
            .formatted(
                steps,
                Units.count(readings.getLast() - readings.getFirst()),
                Units.duration(steps * stepMillis),
                Units.count(readings.getLast()),
                Units.size(server.maxmemoryBytes())),
        "Keys are being dropped before their time. If the hit ratio suffers, raise the limit or"
            + " shorten the TTLs of the largest prefixes.",
        server.maxmemoryPolicy().matches("allkeys-(lru|random)")
            ? List.of(limitWithRoom(), policyForAllKeys())
            : List.of(limitWithRoom()));
  }

  Optional<Finding> fragmentation() {
    // A JVM's own memory is in Mayfly's resident size, but is not fragmentation.
    long held = info.number(server.isMayfly() ? "allocator_resident" : "used_memory_rss");
    long used = server.isMayfly() ? info.number("allocator_allocated") : server.usedMemoryBytes();
    double ratio = (double) held / Math.max(1, used);
    long waste = held - used;
    if (ratio <= FRAGMENTED_RATIO || waste < REAL_WASTE) {
      return Optional.empty();
    }
    boolean canDefragment = info.text("mem_allocator").startsWith("jemalloc");
    String remedy =
        server.isMayfly()
            ? "Compaction is always on and returns this memory shortly. No setting is needed."
            : canDefragment
                ? "Let the server move its data together, and run MEMORY PURGE."
                : "This allocator cannot defragment: restart the server, or use a jemalloc build.";
    return finding(
        "fragmentation",
        "Memory is fragmented",
        String.format(
            Locale.ROOT,
            "the fragmentation ratio is %.2f: %s are held and not used",
            ratio,
            Units.size(waste)),
        remedy,
        canDefragment ? List.of("activedefrag yes", "active-defrag-ignore-bytes 32mb") : List.of());
  }

  private String policyAndTtls() {
    return "maxmemory-policy is %s, and %s of %s (%s) have a TTL"
        .formatted(
            server.maxmemoryPolicy(),
            Units.count(server.keysWithTtl()),
            Units.keys(server.keys()),
            Units.percent(server.keysWithTtl(), server.keys()));
  }

  private String policyForAllKeys() {
    return "maxmemory-policy " + (server.isMayfly() ? "allkeys-adaptive" : "allkeys-lfu");
  }

  /** Twice the present need, within three quarters of the machine, but never below that need. */
  private String limitWithRoom() {
    long need = Math.max(server.usedMemoryBytes(), server.maxmemoryBytes());
    long machine = info.number("total_system_memory");
    long limit = machine == 0 ? 2 * need : Math.max(need, Math.min(2 * need, machine / 4 * 3));
    return "maxmemory " + (limit / LIMIT_STEP + 1) * LIMIT_STEP / Units.MEGABYTE + "mb";
  }

  private static Optional<Finding> finding(
      String id, String title, String evidence, String remedy, List<String> config) {
    return Optional.of(new Finding(id, title, false, List.of(evidence), remedy, config));
  }
}
