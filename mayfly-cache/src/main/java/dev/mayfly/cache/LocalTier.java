package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decoded values and tag stamps in the process. It holds nothing while it is not being told of
 * changes.
 *
 * <p>News of a change comes on another connection than reads, and can overtake the reply that it
 * outdates. So a reader takes a ticket before it asks, and its answer is kept only if nothing with
 * the same hash has been dropped since.
 */
final class LocalTier {
  private static final int STRIPES = 4096;

  /** A value as one codec decoded it. */
  record Copy(Codec<?> codec, Cached<?> cached, Map<String, String> stamps, Duration life) {}

  private record Contents(
      ConcurrentMap<String, Copy> copies, ConcurrentMap<String, String> stamps) {}

  private final AtomicLongArray drops = new AtomicLongArray(STRIPES);
  private final long maxEntries;
  private volatile @Nullable Contents contents;

  LocalTier(long maxEntries) {
    this.maxEntries = maxEntries;
  }

  @SuppressWarnings("unchecked") // The codec that made the value gives its type.
  <V> @Nullable Cached<V> get(String key, Codec<V> codec) {
    Contents held = contents;
    if (held == null) {
      return null;
    }
    Copy copy = held.copies.get(key);
    boolean usable =
        copy != null
            && copy.codec.equals(codec)
            && (copy.stamps.isEmpty() || stand(copy.stamps, held));
    return usable ? (Cached<V>) requireNonNull(copy).cached : null;
  }

  long ticket(String keyOrTag) {
    return drops.get(stripe(keyOrTag));
  }

  void keep(String key, long ticket, Copy copy) {
    keep(Contents::copies, key, ticket, copy);
  }

  void keepStamp(String tag, long ticket, String stamp) {
    keep(Contents::stamps, tag, ticket, stamp);
  }

  void drop(String key) {
    drop(Contents::copies, key);
  }

  void dropStamp(String tag) {
    drop(Contents::stamps, tag);
  }

  synchronized void clear() {
    if (contents != null) {
      start();
    }
  }

  /** Begins empty. */
  synchronized void start() {
    stop();
    for (int i = 0; i < STRIPES; i++) {
      drops.incrementAndGet(i);
    }
    contents =
        new Contents(
            Caffeine.newBuilder()
                .maximumSize(maxEntries)
                .expireAfter(Expiry.<String, Copy>writing((key, copy) -> copy.life))
                .build()
                .asMap(),
            Caffeine.newBuilder().maximumSize(maxEntries).<String, String>build().asMap());
  }

  synchronized void stop() {
    contents = null;
  }

  private static boolean stand(Map<String, String> stamps, Contents held) {
    for (var stamp : stamps.entrySet()) {
      if (!stamp.getValue().equals(held.stamps.get(stamp.getKey()))) {
        return false;
      }
    }
    return true;
  }

  private <T> void keep(
      Function<Contents, ConcurrentMap<String, T>> map, String name, long ticket, T value) {
    Contents held = contents;
    if (held != null) {
      map.apply(held).compute(name, (same, old) -> ticket(name) == ticket ? value : null);
    }
  }

  private <T> void drop(Function<Contents, ConcurrentMap<String, T>> map, String name) {
    drops.incrementAndGet(stripe(name));
    Contents held = contents;
    if (held != null) {
      // Unlike a removal, this is sure to wait for a keep that has already checked its ticket.
      map.apply(held).compute(name, (same, old) -> null);
    }
  }

  private static int stripe(String name) {
    return name.hashCode() & (STRIPES - 1);
  }
}
