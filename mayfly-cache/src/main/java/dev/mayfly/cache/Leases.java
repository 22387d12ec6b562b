package dev.mayfly.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Renews the leases of this process's loads, so that they are short and yet outlast slow loads. */
final class Leases {
  final long millis;
  final long longestLoadMillis;

  private record Held(Store store, String key, long sinceNanos) {}

  private final Map<String, Held> byToken = new ConcurrentHashMap<>();

  Leases(long millis, long longestLoadMillis) {
    this.millis = millis;
    this.longestLoadMillis = longestLoadMillis;
  }

  void start(Link link) {
    link.repeat(Math.max(1, millis / 4), this::renew);
  }

  void hold(Store store, String key, String token) {
    byToken.put(token, new Held(store, key, System.nanoTime()));
  }

  void letGo(String token) {
    byToken.remove(token);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The next round repeats a renewal that fails.
  private void renew() {
    long now = System.nanoTime();
    // A loader that hangs must not hold up every process for ever.
    byToken
        .values()
        .removeIf(held -> NANOSECONDS.toMillis(now - held.sinceNanos) > longestLoadMillis);
    byToken.forEach((token, held) -> held.store.renew(held.key, token, millis));
  }
}
