package dev.mayfly.engine.evict;

import dev.mayfly.engine.Key;

/** Keeps 24 bits of history for each key, and judges from them which keys to lose. Thread-safe. */
public interface Ranking {
  int HISTORY_MASK = (1 << 24) - 1;

  /** The history of a key that is being created. */
  int created(Key key, long nowMillis);

  /** The history after one more access. */
  int accessed(int history, long nowMillis);

  /** The higher, the sooner the key should go. From 0 up to 2^48. */
  long coldness(Key key, long nowMillis);
}
