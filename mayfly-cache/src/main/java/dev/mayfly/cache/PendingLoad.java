package dev.mayfly.cache;

import org.jspecify.annotations.Nullable;

/** A load that the application runs itself, begun by {@link Cache#beginLoad}. It may be dropped. */
public interface PendingLoad<V> {
  /**
   * Stores the value, or "not found" for null, unless the key was written or invalidated after the
   * load began. Says whether it was stored, which is false if the server is down.
   */
  boolean complete(@Nullable V value);
}
