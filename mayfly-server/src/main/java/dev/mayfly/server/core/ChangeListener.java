package dev.mayfly.server.core;

import dev.mayfly.engine.Key;

/**
 * Hears of every change to the keyspace, whoever made it, under the locks that it was made under.
 * It must not change the keyspace: for that there is {@link Dispatcher#afterUnlock}.
 */
public interface ChangeListener {
  /** A key that the running snapshot has not saved is about to change or go. */
  default void beforeChange(Dispatcher by, Key key) {}

  /** A key has changed or gone. If it expired or was evicted, it is still there but about to go. */
  default void changed(Dispatcher by, Key key, Event event) {}

  /** Something happened to a key that is worth a notification, but is no change. */
  default void noticed(Dispatcher by, Key key, Event event) {}

  /** A database, or with {@link Changes#ALL_DATABASES} each one, is about to be emptied. */
  default void flushing(Dispatcher by, int database) {}

  /** Two databases are about to change places. */
  default void swapping(Dispatcher by, int first, int second) {}
}
