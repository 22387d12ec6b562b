package dev.mayfly.engine;

import dev.mayfly.engine.record.Storage;

/**
 * What the keyspace needs from a type of value. A packed value lies in its key's record and holds
 * no handles, so it is copied and freed as plain bytes; these methods are mostly for the large
 * form. Implementations keep no state, and are called under the shard's lock.
 */
public interface ValueType {
  /** The name that OBJECT ENCODING gives. */
  String encoding(Key key);

  /** The memory of a large value. An estimate will do, but it must be quick. */
  long footprint(Storage storage, int head);

  /** Copies a large value, perhaps to another shard, and returns the head of the copy. */
  int copy(Storage from, int head, Storage to);

  /** Spends some tens of microseconds on freeing a large value, and says whether it is gone. */
  boolean freeSome(Storage storage, int head);

  /**
   * Removes some members that are dead, then calls {@link Key#setMemberDue}, or {@link Key#delete}
   * if none is left. With {@code untilOneLives}, it goes on until the key is gone or is known to
   * live.
   */
  default void expireMembers(Key key, boolean untilOneLives) {
    throw new IllegalStateException("Members of this type have no deadlines");
  }
}
