package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A named cache of values of one type, safe for any number of threads.
 *
 * <p>If the server is down, reads go to their loaders, and methods that change the cache throw
 * {@link CacheException}. So does any call that is interrupted while it waits.
 */
public final class Cache<V> {
  private final Region region;
  private final AsyncCache<V> async;

  Cache(Region region, Codec<V> codec, Lifetime lifetime, CacheOptions<V> options) {
    this.region = region;
    async = new AsyncCache<>(region, codec, lifetime, options);
  }

  public String name() {
    return region.name;
  }

  public AsyncCache<V> async() {
    return async;
  }

  /**
   * The cached value, or else the loader's, which is then cached. Null means "not found". Of all
   * the callers that miss one key, in any process, one runs its loader, on its own thread, and the
   * rest wait. An exception from that loader is thrown to the callers in its process.
   */
  public @Nullable V get(String key, Function<String, ? extends @Nullable V> loader) {
    Cached<V> cached = async.reads.local(key);
    if (cached == null) {
      BulkLoader<V> bulk =
          keys ->
              completedFuture(
                  Collections.<String, @Nullable V>singletonMap(key, loader.apply(key)));
      cached = await(thread -> async.gets.one(key, bulk, thread));
    }
    return cached.value();
  }

  /** The cached value, or null if there is none. Loads nothing. */
  public @Nullable V get(String key) {
    Optional<Cached<V>> cached = lookUp(key);
    return cached.isPresent() ? cached.get().value() : null;
  }

  /**
   * The values of these keys, in their order, with one call of the loader for those that are
   * missing. A key that the loader leaves out is "not found", and is left out of the result.
   */
  public Map<String, V> getAll(
      Collection<String> keys,
      Function<Set<String>, ? extends Map<String, ? extends @Nullable V>> loader) {
    return await(
        thread -> async.gets.all(keys, missing -> completedFuture(loader.apply(missing)), thread));
  }

  /** Like {@link #get(String)}, but tells a miss, which is empty, from a cached "not found". */
  public Optional<Cached<V>> lookUp(String key) {
    Cached<V> local = async.reads.local(key);
    return local != null ? Optional.of(local) : await(thread -> async.lookUpRemote(key, thread));
  }

  /**
   * For code that cannot pass a loader: call this before reading the database. The load cannot
   * overwrite a later change, but other callers do not wait for it.
   */
  public PendingLoad<V> beginLoad(String key) {
    return await(thread -> async.watch(key));
  }

  /** Caches a value, or "not found" for null, for the cache's lifetime. */
  public void set(String key, @Nullable V value) {
    await(thread -> async.writes.set(key, value, null, thread));
  }

  /** Caches a value for exactly this long, in place of the cache's lifetime. */
  public void set(String key, @Nullable V value, Duration ttl) {
    await(thread -> async.writes.set(key, value, requireNonNull(ttl, "The TTL is null"), thread));
  }

  /** Replaces a cached value and keeps its remaining TTL. If there is none, caches nothing. */
  public boolean update(String key, V value) {
    return await(thread -> async.writes.update(key, value, thread));
  }

  /** Makes a cached key expire after {@code ttl} if that is sooner, and says whether it was. */
  public boolean shorten(String key, Duration ttl) {
    return await(thread -> async.writes.shorten(key, ttl));
  }

  /** Removes a key. A load that has begun will not store its value. */
  public void invalidate(String key) {
    await(thread -> async.writes.invalidate(key));
  }

  /** Invalidates the values of this cache that have this tag. See {@link CacheOptions#tags}. */
  public void invalidateTag(String tag) {
    await(thread -> async.writes.invalidateTag(tag));
  }

  /** Invalidates every key of this cache, by a scan that does not hold up the server. */
  public void invalidateAll() {
    await(thread -> async.writes.invalidateAll());
  }

  private <T> T await(Function<Executor, CompletableFuture<T>> operation) {
    return CallerThread.await(region.pool, operation);
  }
}
