package dev.mayfly.cache;

import org.jspecify.annotations.Nullable;

/**
 * What a snapshot of a key means to one cache.
 *
 * @param value null if it is missing or "not found"
 */
record Reading<V>(String key, Snapshot snapshot, State state, @Nullable V value, Entry entry) {
  enum State {
    FRESH,
    /** Fresh, and close enough to expiry to be refreshed. */
    DUE,
    /** Expired, and kept in case the loader fails. */
    STALE,
    /** Absent, unreadable, invalidated by a tag, or not known because the server is down. */
    MISSING
  }

  static <V> Reading<V> missing(String key, Snapshot snapshot) {
    return new Reading<>(key, snapshot, State.MISSING, null, Entry.NOT_FOUND);
  }

  boolean isHit() {
    return state == State.FRESH || state == State.DUE;
  }
}
