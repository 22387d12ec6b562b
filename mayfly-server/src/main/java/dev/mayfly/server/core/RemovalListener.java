package dev.mayfly.server.core;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.Observer.Removal;

/** Hears only of keys that expire or are evicted, and so costs other changes nothing. */
public interface RemovalListener {
  /** The key is still there, and its shard locked. */
  void removing(Dispatcher by, Key key, Removal cause);
}
