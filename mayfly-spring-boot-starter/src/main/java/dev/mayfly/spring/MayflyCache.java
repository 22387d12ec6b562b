package dev.mayfly.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.mayfly.cache.Cache;
import dev.mayfly.cache.Cached;
import dev.mayfly.cache.PendingLoad;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.support.SimpleValueWrapper;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/**
 * A cache as Spring sees it, for values of one type. Null is cached as "not found".
 *
 * <p>Without {@code sync}, {@code @Cacheable} looks a key up, calls the method, and puts its
 * result. An instance that serves one such call begins a load at the miss and completes it at the
 * put, so that the put cannot undo an eviction in between, nor fail when the server is down.
 */
final class MayflyCache implements org.springframework.cache.Cache {
  private static final TypeFactory TYPES = TypeFactory.createDefaultInstance();

  private final MayflyCacheManager manager;
  private final Cache<Object> cache;
  private final boolean servesOneCacheableCall;
  private volatile @Nullable PendingLoad<Object> load;

  MayflyCache(MayflyCacheManager manager, Cache<Object> cache, boolean servesOneCacheableCall) {
    this.manager = manager;
    this.cache = cache;
    this.servesOneCacheableCall = servesOneCacheableCall;
  }

  MayflyCache forCall(JavaType type, boolean cacheable) {
    return new MayflyCache(manager, manager.typed(getName(), type), cacheable);
  }

  @Override
  public String getName() {
    return cache.name();
  }

  @Override
  public Cache<Object> getNativeCache() {
    return cache;
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    String text = CacheKeys.text(key);
    Optional<Cached<Object>> cached = cache.lookUp(text);
    if (cached.isEmpty() && servesOneCacheableCall) {
      load = cache.beginLoad(text);
    }
    return wrap(cached);
  }

  @Override
  @SuppressWarnings("unchecked") // It was decoded as that type.
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    Cache<Object> typed =
        type == null ? cache : manager.typed(getName(), TYPES.constructType(type));
    return (T) typed.get(CacheKeys.text(key));
  }

  @Override
  @SuppressWarnings("unchecked") // Spring's interface leaves the type to its caller.
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    return (T)
        cache.get(
            CacheKeys.text(key),
            text -> {
              try {
                return loader.call();
              } catch (Exception failure) {
                throw new ValueRetrievalException(key, loader, failure);
              }
            });
  }

  @Override
  public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
    String text = CacheKeys.text(key);
    return cache
        .async()
        .lookUp(text)
        .thenCompose(
            cached ->
                cached.isEmpty() && servesOneCacheableCall
                    ? cache
                        .async()
                        .beginLoad(text)
                        .thenAccept(begun -> load = begun)
                        .thenApply(begun -> cached)
                    : completedFuture(cached))
        .<@Nullable ValueWrapper>thenApply(MayflyCache::wrap);
  }

  @Override
  @SuppressWarnings("unchecked") // Spring's interface leaves the type to its caller.
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return (CompletableFuture<T>) cache.async().get(CacheKeys.text(key), text -> loader.get());
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    PendingLoad<Object> begun = load;
    if (begun == null) {
      cache.set(CacheKeys.text(key), value);
    } else {
      begun.complete(value);
    }
  }

  @Override
  public void evict(Object key) {
    cache.invalidate(CacheKeys.text(key));
  }

  @Override
  public void clear() {
    cache.invalidateAll();
  }

  private static @Nullable ValueWrapper wrap(Optional<Cached<Object>> cached) {
    return cached.map(hit -> new SimpleValueWrapper(hit.value())).orElse(null);
  }
}
