package dev.mayfly.server.info;

import dev.mayfly.engine.Databases;
import dev.mayfly.engine.Shard;
import dev.mayfly.engine.memory.PagePool;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.Reply;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where memory goes, at one moment.
 *
 * @param used the pages in use, which is what {@code maxmemory} limits
 * @param holes the free slots in those pages
 * @param held what the store has not given back to the system
 * @param resident the whole process, the JVM included
 */
record MemoryFigures(
    long used, long peak, long holes, long held, long resident, long clients, long keys) {
  /** Every shard must be locked. */
  static MemoryFigures of(Call call) {
    PagePool pool = call.core().store().pool();
    return new MemoryFigures(
        pool.usedBytes(),
        pool.peakBytes(),
        call.dispatcher()
            .databases()
            .sum(
                shard ->
                    shard.storage.records.holeBytes() + shard.storage.blocks.slabs().holeBytes()),
        pool.residentBytes(),
        Machine.usage()
            .residentBytes()
            .orElse(pool.residentBytes() + Runtime.getRuntime().totalMemory()),
        call.core().sessions().all().stream().mapToLong(Session::bufferedBytes).sum(),
        call.core().store().keys());
  }

  /** Such as {@code 1.50M}. */
  static String human(long bytes) {
    int power = Math.min(5, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
    return power == 0
        ? bytes + "B"
        : InfoCommand.decimals((double) bytes / (1L << (10 * power)), 2) + " KMGTP".charAt(power);
  }

  void fillInfo(Call call, Map<String, Object> fields) {
    Databases databases = call.dispatcher().databases();
    size(fields, "used_memory", used);
    size(fields, "used_memory_rss", resident);
    size(fields, "used_memory_peak", peak);
    fields.put("used_memory_peak_perc", InfoCommand.decimals(100 * ratio(used, peak), 2) + "%");
    fields.put("used_memory_startup", 0);
    fields.put("used_memory_overhead", holes);
    fields.put("used_memory_dataset", used - holes);
    fields.put(
        "used_memory_dataset_perc", InfoCommand.decimals(100 * ratio(used - holes, used), 2) + "%");
    fields.put("allocator_allocated", used - holes);
    fields.put("allocator_active", used);
    fields.put("allocator_resident", held);
    size(fields, "total_system_memory", Machine.memoryBytes());
    size(fields, "maxmemory", call.core().config().get(Settings.MAXMEMORY));
    fields.put("maxmemory_policy", call.core().config().format(Settings.MAXMEMORY_POLICY));
    fields.put("allocator_frag_ratio", InfoCommand.decimals(ratio(used, used - holes), 2));
    fields.put("allocator_frag_bytes", holes);
    fields.put("allocator_rss_ratio", InfoCommand.decimals(ratio(held, used), 2));
    fields.put("allocator_rss_bytes", held - used);
    fields.put("rss_overhead_ratio", InfoCommand.decimals(ratio(resident, held), 2));
    fields.put("rss_overhead_bytes", resident - held);
    fields.put("mem_fragmentation_ratio", InfoCommand.decimals(ratio(resident, used), 2));
    fields.put("mem_fragmentation_bytes", resident - used);
    fields.put("mem_not_counted_for_evict", 0);
    long replicas =
        call.core().sessions().all().stream()
            .filter(session -> session.role == Session.Role.REPLICA)
            .mapToLong(Session::bufferedBytes)
            .sum();
    fields.put("mem_clients_slaves", replicas);
    fields.put("mem_clients_normal", Math.max(0, clients - replicas));
    fields.put("mem_allocator", "mayfly");
    fields.put("jvm_heap_bytes", Runtime.getRuntime().totalMemory());
    fields.put("lazyfree_pending_objects", databases.sum(Shard::garbageCount));
    fields.put("lazyfreed_objects", call.core().stats().total().keys.freedLater);
    fields.put(
        "compacted_records",
        databases.sum(
            shard ->
                shard.storage.records.movedSlots() + shard.storage.blocks.slabs().movedSlots()));
  }

  void replyWithStats(Reply reply) {
    Map<String, Number> stats = new LinkedHashMap<>();
    stats.put("peak.allocated", peak);
    stats.put("total.allocated", used);
    stats.put("startup.allocated", 0);
    stats.put("clients.normal", clients);
    stats.put("overhead.total", holes);
    stats.put("keys.count", keys);
    stats.put("keys.bytes-per-key", keys == 0 ? 0 : used / keys);
    stats.put("dataset.bytes", used - holes);
    stats.put("dataset.percentage", 100 * ratio(used - holes, used));
    stats.put("peak.percentage", 100 * ratio(used, peak));
    stats.put("allocator.allocated", used - holes);
    stats.put("allocator.active", used);
    stats.put("allocator.resident", held);
    stats.put("fragmentation", ratio(resident, used));
    stats.put("fragmentation.bytes", resident - used);
    reply.map(stats.size());
    stats.forEach(
        (name, value) -> {
          reply.bulk(name);
          if (value instanceof Double fraction) {
            reply.decimal(fraction);
          } else {
            reply.integer(value.longValue());
          }
        });
  }

  String describe() {
    return "Data takes "
        + human(used - holes)
        + " in pages of "
        + human(used)
        + ". The store holds "
        + human(held)
        + ", and the whole process "
        + human(resident)
        + ". Compaction is always on. For a check of TTLs and eviction, run `mayfly doctor`.\n";
  }

  private static void size(Map<String, Object> fields, String name, long bytes) {
    fields.put(name, bytes);
    fields.put(name + "_human", human(bytes));
  }

  private static double ratio(long part, long whole) {
    return whole == 0 ? 1 : (double) part / whole;
  }
}
