package dev.mayfly;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The shared clients that no call is using. Each thread looks first in a place of its own, so
 * threads do not contend, and mostly get the client that is still in their core's cache.
 */
final class IdleClients {
  private static final int PLACES = 64;

  /** Keeps the places on different cache lines. */
  private static final int SPACING = 32;

  private final AtomicReferenceArray<@Nullable DirectClient> places =
      new AtomicReferenceArray<>(PLACES * SPACING);

  @Nullable DirectClient take() {
    for (int step = 0; step < PLACES; step++) {
      DirectClient client = places.get(place(step));
      if (client != null && places.compareAndSet(place(step), client, null)) {
        return client;
      }
    }
    return null;
  }

  /** Says whether there was room for it. */
  boolean offer(DirectClient client) {
    for (int step = 0; step < PLACES; step++) {
      if (places.get(place(step)) == null && places.compareAndSet(place(step), null, client)) {
        return true;
      }
    }
    return false;
  }

  void clear() {
    for (int step = 0; step < PLACES; step++) {
      places.set(place(step), null);
    }
  }

  private static int place(int step) {
    return (int) ((Thread.currentThread().threadId() + step) % PLACES) * SPACING;
  }
}
