package dev.mayfly.server.blocking;

import dev.mayfly.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The clients that wait for one key, oldest first. They join under the lock of the key's shard and
 * may leave from any thread. A place that was left still leads onward, so a walk that holds that
 * lock misses nobody.
 */
final class Line {
  /** One waiter's place in one line. */
  static final class Place {
    final Line line;
    final Waiter waiter;
    volatile @Nullable Place next;
    private @Nullable Place previous;

    private Place(Line line, Waiter waiter) {
      this.line = line;
      this.waiter = waiter;
    }
  }

  final int database;
  final Slice name;

  /** Whether a thread has yet to serve this line. Guarded by the lock of the key's shard. */
  boolean signalled;

  private @Nullable Place first;
  private @Nullable Place last;
  private int mindingLoss;

  Line(int database, Slice name) {
    this.database = database;
    this.name = name;
  }

  synchronized @Nullable Place first() {
    return first;
  }

  /** Whether anyone here must hear that the key has gone. */
  synchronized boolean mindsLoss() {
    return mindingLoss > 0;
  }

  /** Returns null if the waiter has just joined, as one that names a key twice has. */
  synchronized @Nullable Place join(Waiter waiter) {
    if (last != null && last.waiter == waiter) {
      return null;
    }
    Place place = new Place(this, waiter);
    place.previous = last;
    if (last == null) {
      first = place;
    } else {
      last.next = place;
    }
    last = place;
    mindingLoss += waiter.mindsLoss() ? 1 : 0;
    return place;
  }

  /** Says whether the line is now empty. */
  synchronized boolean leave(Place place) {
    Place next = place.next;
    if (place.previous == null) {
      first = next;
    } else {
      place.previous.next = next;
    }
    if (next == null) {
      last = place.previous;
    } else {
      next.previous = place.previous;
    }
    mindingLoss -= place.waiter.mindsLoss() ? 1 : 0;
    return first == null;
  }
}
