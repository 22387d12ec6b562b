package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Everything that changes what a cache holds. */
final class Writes<V> {
  /** An encoded value with its times and tags. Making one runs the application's code. */
  record Draft(Entry entry, Lifetime.Term term, List<String> tags) {}

  private final Region region;
  private final Store store;
  private final Codec<V> codec;
  private final Lifetime lifetime;
  private final long graceMillis;
  private final @Nullable BiConsumer<String, ? super V> writer;
  private final @Nullable BiFunction<String, ? super V, ? extends Collection<String>> tagger;

  Writes(Region region, Codec<V> codec, Lifetime lifetime, CacheOptions<V> options) {
    this.region = region;
    this.codec = codec;
    this.lifetime = lifetime;
    store = region.store;
    graceMillis = options.graceMillis;
    writer = options.writer;
    tagger = options.tagger;
  }

  /** With a null {@code ttl}, for the cache's own lifetime. */
  CompletableFuture<Boolean> set(
      String key, @Nullable V value, @Nullable Duration ttl, Executor executor) {
    Draft draft = draft(key, value, ttl == null ? lifetime : Lifetime.of(ttl).notFound(ttl));
    region.meters.puts.increment();
    return writeThrough(
        "set",
        key,
        value,
        executor,
        lease ->
            write(key, lease, draft, OptionalLong.empty())
                .thenCompose(written -> written ? completedFuture(true) : store.delete(key)));
  }

  CompletableFuture<Boolean> update(String key, V value, Executor executor) {
    Draft draft = draft(key, requireNonNull(value, "The value is null"), lifetime);
    region.meters.puts.increment();
    return writeThrough(
        "update",
        key,
        value,
        executor,
        lease ->
            stamp(draft, OptionalLong.empty())
                .thenCompose(entry -> store.update(key, lease, entry.orElseThrow())));
  }

  CompletableFuture<Boolean> shorten(String key, Duration ttl) {
    long millis = Durations.positiveMillis("A TTL", ttl);
    return reported("shorten", key, () -> store.shorten(key, millis), region::forget);
  }

  CompletableFuture<Boolean> invalidate(String key) {
    region.meters.invalidations.increment();
    return reported("invalidate", key, () -> store.delete(key), region::forget);
  }

  CompletableFuture<Boolean> invalidateTag(String tag) {
    region.meters.invalidations.increment();
    return reported(
        "invalidate the tag", tag, () -> region.tags.invalidate(tag), region::forgetTag);
  }

  CompletableFuture<Boolean> invalidateAll() {
    region.meters.invalidations.increment();
    return reported("invalidate", "*", store::deleteAll, all -> region.forgetAll());
  }

  Draft draft(String key, @Nullable V value) {
    return draft(key, value, lifetime);
  }

  /** To be read before a load, and passed to {@link #fill}. Never fails. */
  CompletableFuture<OptionalLong> epoch() {
    if (tagger == null) {
      return completedFuture(OptionalLong.empty());
    }
    // No real epoch is near the last value, so a load with tags that gets it is not stored.
    return region
        .tags
        .epoch(region.leases.longestLoadMillis)
        .exceptionally(failure -> Long.MAX_VALUE)
        .thenApply(OptionalLong::of);
  }

  /** Stores a loaded value, unless the key or one of its tags has changed since the load began. */
  CompletableFuture<Boolean> fill(String key, String lease, Draft draft, OptionalLong epoch) {
    return write(key, lease, draft, epoch)
        .whenComplete(
            (written, failure) -> {
              if (failure != null) {
                region.meters.record(Meters.Fault.WRITE, failure);
              }
            });
  }

  private Draft draft(String key, @Nullable V value, Lifetime chosen) {
    requireNonNull(key, "A key is null");
    Lifetime.Term term = chosen.draw(value);
    if (value == null) {
      return new Draft(Entry.NOT_FOUND, term, List.of());
    }
    Entry entry = new Entry(codec.encode(value), graceMillis, term.idleMillis(), Map.of());
    return new Draft(
        entry, term, tagger == null ? List.of() : List.copyOf(tagger.apply(key, value)));
  }

  private CompletableFuture<Boolean> write(
      String key, String lease, Draft draft, OptionalLong epoch) {
    return stamp(draft, epoch)
        .thenCompose(
            entry ->
                entry.isPresent()
                    ? store.write(key, lease, entry.get(), draft.term)
                    : store.release(key, lease).thenApply(released -> false));
  }

  private CompletableFuture<Optional<Entry>> stamp(Draft draft, OptionalLong epoch) {
    return region
        .tags
        .stamp(draft.tags, draft.term.ttlMillis() + graceMillis, epoch)
        .thenApply(stamps -> stamps.map(draft.entry::stamped));
  }

  /**
   * Two writers may reach the database in one order and the cache in the other. So each marks the
   * key first, and one that finds its mark gone removes the key instead of writing it.
   */
  private CompletableFuture<Boolean> writeThrough(
      String verb,
      String key,
      @Nullable V value,
      Executor executor,
      Function<String, CompletableFuture<Boolean>> change) {
    BiConsumer<String, ? super V> through = writer;
    if (through == null) {
      return reported(verb, key, () -> change.apply(Store.UNCONDITIONAL), region::forget);
    }
    V written = requireNonNull(value, "A write-through cache cannot be set to null");
    region.link.checkOpen();
    return store
        .seize(key, region.leases.longestLoadMillis)
        .thenComposeAsync(
            watch -> {
              try {
                through.accept(key, written);
              } catch (RuntimeException refused) {
                return store
                    .release(key, watch)
                    .thenCompose(released -> CompletableFuture.<Boolean>failedFuture(refused));
              }
              return reported(verb, key, () -> change.apply(watch), region::forget);
            },
            executor);
  }

  /** Makes a change. Whether or not it succeeds, this process then forgets what it knew. */
  private CompletableFuture<Boolean> reported(
      String verb,
      String subject,
      Supplier<CompletableFuture<Boolean>> change,
      Consumer<String> forget) {
    requireNonNull(subject, "A key or tag is null");
    region.link.checkOpen();
    return change
        .get()
        .handle(
            (changed, failure) -> {
              forget.accept(subject);
              if (failure == null) {
                return changed;
              }
              region.meters.record(Meters.Fault.WRITE, failure);
              Throwable cause = Futures.unwrap(failure);
              throw new CacheException(
                  "Could not %s '%s' in cache '%s': %s"
                      .formatted(verb, subject, region.name, cause.getMessage()),
                  cause);
            });
  }
}
