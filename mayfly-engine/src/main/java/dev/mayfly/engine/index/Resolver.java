package dev.mayfly.engine.index;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Toucher;

/** Tells a {@link HashIndex} what its references stand for. The index itself stores no keys. */
public interface Resolver {
  boolean matches(int ref, Slice key);

  long hashOf(int ref);

  /** The last millisecond before the entry needs attention, or {@link HashIndex#NEVER}. */
  long dueOf(int ref);

  /** Queues the memory that the other methods will read. */
  void prefetch(int ref, Toucher toucher);
}
