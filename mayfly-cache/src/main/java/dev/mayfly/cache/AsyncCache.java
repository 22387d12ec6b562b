package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Cache}, which describes them, in forms that never block. Loaders are
 * called, and futures completed, on the service's executor. Calls that overlap take effect in no
 * set order.
 */
public final class AsyncCache<V> {
  final Reads<V> reads;
  final Writes<V> writes;
  final Gets<V> gets;

  private final Region region;
  private final Executor pool;

  AsyncCache(Region region, Codec<V> codec, Lifetime lifetime, CacheOptions<V> options) {
    this.region = region;
    pool = region.pool;
    reads = new Reads<>(region, codec, lifetime, options);
    writes = new Writes<>(region, codec, lifetime, options);
    gets = new Gets<>(region, reads, new Loads<>(region, codec, reads, writes));
  }

  public CompletableFuture<@Nullable V> get(
      String key, Function<String, ? extends CompletionStage<? extends @Nullable V>> loader) {
    Cached<V> local = reads.local(key);
    BulkLoader<V> bulk =
        keys ->
            loader
                .apply(key)
                .thenApply(value -> Collections.<String, @Nullable V>singletonMap(key, value));
    var cached = local != null ? completedFuture(local) : offNetwork(gets.one(key, bulk, pool));
    return cached.<@Nullable V>thenApply(Cached::value);
  }

  public CompletableFuture<Map<String, V>> getAll(
      Collection<String> keys,
      Function<Set<String>, ? extends CompletionStage<? extends Map<String, ? extends @Nullable V>>>
          loader) {
    return offNetwork(gets.all(keys, loader::apply, pool));
  }

  public CompletableFuture<Optional<Cached<V>>> lookUp(String key) {
    Cached<V> local = reads.local(key);
    return local != null
        ? completedFuture(Optional.of(local))
        : offNetwork(lookUpRemote(key, pool));
  }

  public CompletableFuture<PendingLoad<V>> beginLoad(String key) {
    return offNetwork(watch(key));
  }

  public CompletableFuture<Void> set(String key, @Nullable V value) {
    return done(writes.set(key, value, null, pool));
  }

  public CompletableFuture<Void> set(String key, @Nullable V value, Duration ttl) {
    return done(writes.set(key, value, requireNonNull(ttl, "The TTL is null"), pool));
  }

  public CompletableFuture<Boolean> update(String key, V value) {
    return offNetwork(writes.update(key, value, pool));
  }

  public CompletableFuture<Boolean> shorten(String key, Duration ttl) {
    return offNetwork(writes.shorten(key, ttl));
  }

  public CompletableFuture<Void> invalidate(String key) {
    return done(writes.invalidate(key));
  }

  public CompletableFuture<Void> invalidateTag(String tag) {
    return done(writes.invalidateTag(tag));
  }

  public CompletableFuture<Void> invalidateAll() {
    return done(writes.invalidateAll());
  }

  CompletableFuture<Optional<Cached<V>>> lookUpRemote(String key, Executor executor) {
    return reads
        .remote(List.of(key), executor)
        .thenApply(
            readings ->
                Optional.of(readings.get(0))
                    .filter(Reading::isHit)
                    .map(hit -> new Cached<V>(hit.value())));
  }

  CompletableFuture<PendingLoad<V>> watch(String key) {
    region.link.checkOpen();
    return region
        .store
        .watch(key, region.leases.longestLoadMillis)
        .thenCombine(
            writes.epoch(),
            (watched, epoch) ->
                value ->
                    watched.answered()
                        && CallerThread.await(
                            pool,
                            thread ->
                                writes
                                    .fill(key, watched.lease(), writes.draft(key, value), epoch)
                                    .exceptionally(failure -> false)));
  }

  private CompletableFuture<Void> done(CompletableFuture<Boolean> change) {
    return offNetwork(change).thenAccept(changed -> {});
  }

  /** What a caller chains to the result may block, and must not stall a connection. */
  private <T> CompletableFuture<T> offNetwork(CompletableFuture<T> result) {
    return result.whenCompleteAsync((value, failure) -> {}, pool);
  }
}
