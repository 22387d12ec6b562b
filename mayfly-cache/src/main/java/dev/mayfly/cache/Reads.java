package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.mayfly.cache.Reading.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds what a cache holds, in the local tier and on the server. Never loads and never fails. */
final class Reads<V> {
  /**
   * Extending a value drops it from every local tier. With one, a sliding value is therefore
   * extended only when this share of its idle time has passed.
   */
  private static final double LOCAL_SLIDE_SLACK = 0.05;

  private final Region region;
  private final Codec<V> codec;
  private final long refreshAheadMillis;
  private final @Nullable LocalTier local;
  private final boolean needsTtl;

  Reads(Region region, Codec<V> codec, Lifetime lifetime, CacheOptions<V> options) {
    this.region = region;
    this.codec = codec;
    refreshAheadMillis = options.refreshAheadMillis;
    local = options.localEntries == 0 ? null : region.localTier(options.localEntries);
    needsTtl =
        local != null || lifetime.slides() || refreshAheadMillis > 0 || options.graceMillis > 0;
  }

  @Nullable Cached<V> local(String key) {
    requireNonNull(key, "A key is null");
    Cached<V> cached = local == null ? null : local.get(key, codec);
    if (cached != null) {
      region.meters.localHits.increment();
    }
    return cached;
  }

  /** Reads for a caller, and counts the hits and misses. */
  CompletableFuture<List<Reading<V>>> remote(List<String> keys, Executor executor) {
    return reread(keys, executor)
        .thenApply(
            readings -> {
              for (Reading<V> reading : readings) {
                (reading.isHit() ? region.meters.hits : region.meters.misses).increment();
              }
              return readings;
            });
  }

  CompletableFuture<List<Reading<V>>> reread(List<String> keys, Executor executor) {
    region.link.checkOpen();
    LocalTier tier = local;
    if (tier == null) {
      var snapshots =
          needsTtl
              ? Futures.each(keys, key -> region.store.readTimed(key, 0))
              : region.store.read(keys);
      return snapshots.thenComposeAsync(read -> interpret(keys, read), executor);
    }
    long askedNanos = System.nanoTime();
    long[] tickets = keys.stream().mapToLong(tier::ticket).toArray();
    return Futures.each(keys, key -> region.store.readTimed(key, LOCAL_SLIDE_SLACK))
        .thenComposeAsync(read -> interpret(keys, read), executor)
        .thenApply(
            readings -> {
              for (int i = 0; i < tickets.length; i++) {
                keep(tier, readings.get(i), tickets[i], askedNanos);
              }
              return readings;
            });
  }

  /** Decodes on the calling thread. Takes one more round trip if a value has tags. */
  CompletableFuture<List<Reading<V>>> interpret(List<String> keys, List<Snapshot> snapshots) {
    List<Reading<V>> readings = new ArrayList<>(keys.size());
    boolean tagged = false;
    for (int i = 0; i < keys.size(); i++) {
      Reading<V> reading = decode(keys.get(i), snapshots.get(i));
      tagged |= !reading.entry().stamps().isEmpty();
      readings.add(reading);
    }
    return tagged ? checkTags(readings) : completedFuture(readings);
  }

  private Reading<V> decode(String key, Snapshot snapshot) {
    if (snapshot.entry().length == 0) {
      return Reading.missing(key, snapshot);
    }
    try {
      Entry entry = Entry.parse(snapshot.entry());
      byte[] payload = entry.payload();
      if (payload == null) {
        return new Reading<>(key, snapshot, State.FRESH, null, entry);
      }
      V value = requireNonNull(codec.decode(payload), "It decodes to null");
      long freshMillis = snapshot.ttlMillis() - entry.graceMillis();
      State state =
          freshMillis <= 0
              ? State.STALE
              : freshMillis <= refreshAheadMillis ? State.DUE : State.FRESH;
      return new Reading<>(key, snapshot, state, value, entry);
    } catch (RuntimeException unreadable) {
      region.meters.record(Meters.Fault.UNREADABLE, unreadable);
      return Reading.missing(key, snapshot);
    }
  }

  private CompletableFuture<List<Reading<V>>> checkTags(List<Reading<V>> readings) {
    List<String> tags =
        readings.stream()
            .flatMap(reading -> reading.entry().stamps().keySet().stream())
            .distinct()
            .toList();
    // Stamps must outlive their values, and a read may have extended a value.
    long neededMillis =
        readings.stream()
            .mapToLong(
                reading -> reading.entry().idleMillis() > 0 ? reading.snapshot().ttlMillis() : 0)
            .max()
            .orElse(0);
    LocalTier tier = local;
    long[] tickets = tier == null ? new long[0] : tags.stream().mapToLong(tier::ticket).toArray();
    return region
        .tags
        .current(tags, neededMillis)
        .thenApply(
            stamps -> {
              for (int i = 0; tier != null && i < tickets.length; i++) {
                tier.keepStamp(tags.get(i), tickets[i], requireNonNull(stamps.get(tags.get(i))));
              }
              return retain(readings, stamps, Reading::snapshot);
            })
        .exceptionally(
            failure -> {
              region.meters.record(Meters.Fault.READ, failure);
              return retain(readings, Map.of(), reading -> Snapshot.UNANSWERED);
            });
  }

  /** Turns the readings whose stamps do not all stand into misses. */
  private List<Reading<V>> retain(
      List<Reading<V>> readings,
      Map<String, String> standing,
      Function<Reading<V>, Snapshot> missed) {
    return readings.stream()
        .map(
            reading ->
                standing.entrySet().containsAll(reading.entry().stamps().entrySet())
                    ? reading
                    : Reading.<V>missing(reading.key(), missed.apply(reading)))
        .toList();
  }

  /** A copy ends when the server must next be asked: to expire, refresh or extend the value. */
  private void keep(LocalTier tier, Reading<V> reading, long ticket, long askedNanos) {
    Entry entry = reading.entry();
    long refreshMillis = reading.value() == null ? 0 : refreshAheadMillis;
    long marginMillis =
        Math.max(refreshMillis, (long) (entry.idleMillis() * (1 - LOCAL_SLIDE_SLACK)));
    Duration life =
        Duration.ofMillis(reading.snapshot().ttlMillis() - entry.graceMillis() - marginMillis)
            .minusNanos(System.nanoTime() - askedNanos);
    if (reading.isHit() && !life.isNegative()) {
      tier.keep(
          reading.key(),
          ticket,
          new LocalTier.Copy(codec, new Cached<>(reading.value()), entry.stamps(), life));
    }
  }
}
