package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The features that one cache opts in to. All are off by default. */
public final class CacheOptions<V> {
  long refreshAheadMillis;
  long graceMillis;
  long localEntries;
  @Nullable BiConsumer<String, ? super V> writer;
  @Nullable BiFunction<String, ? super V, ? extends Collection<String>> tagger;

  CacheOptions() {}

  /** A {@code get} this close to expiry returns at once and runs its loader in the background. */
  public CacheOptions<V> refreshAhead(Duration beforeExpiry) {
    refreshAheadMillis = Durations.positiveMillis("The refresh time", beforeExpiry);
    return this;
  }

  /** For this long after a value expires, a {@code get} whose loader fails returns that value. */
  public CacheOptions<V> serveStale(Duration afterExpiry) {
    graceMillis = Durations.positiveMillis("The stale time", afterExpiry);
    return this;
  }

  /** {@code set} and {@code update} call this first, and leave the cache as it was if it throws. */
  public CacheOptions<V> writeThrough(BiConsumer<String, ? super V> writer) {
    this.writer = requireNonNull(writer);
    return this;
  }

  /**
   * Keeps up to this many values in the process, and drops each when the server reports a change.
   * Callers then share one object per key, and must not modify it.
   */
  public CacheOptions<V> localTier(long maxEntries) {
    if (maxEntries <= 0) {
      throw new IllegalArgumentException("A local tier's size must be positive, not " + maxEntries);
    }
    localEntries = maxEntries;
    return this;
  }

  /** Gives the tags of a key and its value, for {@link Cache#invalidateTag}. */
  public CacheOptions<V> tags(BiFunction<String, ? super V, ? extends Collection<String>> tagger) {
    this.tagger = requireNonNull(tagger);
    return this;
  }
}
