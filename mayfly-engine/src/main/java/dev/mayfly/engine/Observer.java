package dev.mayfly.engine;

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
}
