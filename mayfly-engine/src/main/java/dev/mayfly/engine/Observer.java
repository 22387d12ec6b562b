package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Slice;

/**
 * Hears what the keyspace does on behalf of one {@link Accessor}. It is called under the key's
 * lock, perhaps in the middle of a walk, and must not change the keyspace.
 */
public interface Observer {
  enum Removal {
    EXPIRED,
    EVICTED
  }

  /** A key that the running snapshot has not saved is about to change or go. */
  void beforeChange(Key key);

  /** A key is being removed although no command asked for that. Its value can still be read. */
  void removing(Key key, Removal cause);

  /**
   * A dead field is being removed from a hash. {@link #fieldsExpired} follows the last of a run.
   */
  default void removingField(Key key, Slice field) {}

  /**
   * Fields of a hash have expired. If they were its last, the key goes next, and they may not have
   * been named one by one. The value must not be read.
   */
  default void fieldsExpired(Key key, boolean keyGoes) {}

  /**
   * The locks are about to be dropped. No walk is under way, so here the keyspace may be changed.
   */
  default void unlocking() {}
}
