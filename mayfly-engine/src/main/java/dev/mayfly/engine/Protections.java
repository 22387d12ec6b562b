package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Slice;

/** Conditions on removing keys, by their names. An instance never changes its answers. */
public interface Protections {
  /** Whether the key must never be evicted. */
  boolean spares(Slice name);

  /**
   * The other shards that the {@link Observer} needs locked when this key expires or is evicted.
   */
  long shardsToRemove(Slice name);

  /** The union of {@link #shardsToRemove} over all names. */
  long shardsToRemoveAny();
}
