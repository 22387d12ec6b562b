package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.MeterRegistry;
import java.net.URLEncoder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all the caches of one name share in a process, whatever their types and options. */
final class Region {
  private static final int MOST_REFRESHES = 8;

  final String name;
  final Link link;
  final Leases leases;
  final Executor pool;
  final Meters meters;
  final Store store;
  final Tags tags;
  final ConcurrentMap<String, Flight<?>> flights = new ConcurrentHashMap<>();
  final Set<String> refreshing = ConcurrentHashMap.newKeySet();
  final Semaphore refreshPermits = new Semaphore(MOST_REFRESHES);

  private final String keyPrefix;
  private volatile @Nullable LocalTier local;
  private @Nullable Tracker tracker;

  /** The empty name is for keys outside any cache. */
  Region(
      String prefix, String name, Link link, Leases leases, Executor pool, MeterRegistry registry) {
    this.name = name;
    this.link = link;
    this.leases = leases;
    this.pool = pool;
    // With its colons and braces escaped, no cache's prefix is the start of another's.
    String escaped = URLEncoder.encode(name, UTF_8);
    keyPrefix = name.isEmpty() ? prefix : prefix + escaped + ":";
    meters = new Meters(registry, name);
    store = new Store(link, keyPrefix, meters);
    tags = new Tags(link, prefix + "{" + escaped + "}:");
  }

  /** The first cache to ask sets the size. */
  synchronized LocalTier localTier(long maxEntries) {
    LocalTier tier = local;
    if (tier == null) {
      tier = new LocalTier(maxEntries);
      local = tier;
      tracker = new Tracker(link, tier, keyPrefix, tags.keyPrefix(), meters);
      tracker.start();
    }
    return tier;
  }

  /** After this, no caller gets a local copy or joins a load from before. */
  void forget(String key) {
    flights.remove(key);
    withLocalTier(tier -> tier.drop(key));
  }

  void forgetTag(String tag) {
    flights.clear();
    withLocalTier(tier -> tier.dropStamp(tag));
  }

  void forgetAll() {
    flights.clear();
    withLocalTier(LocalTier::clear);
  }

  synchronized void stopLocalTier() {
    if (tracker != null) {
      tracker.stop();
    }
  }

  private void withLocalTier(Consumer<LocalTier> action) {
    LocalTier tier = local;
    if (tier != null) {
      action.accept(tier);
    }
  }
}
