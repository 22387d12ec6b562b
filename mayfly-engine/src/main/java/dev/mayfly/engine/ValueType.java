package dev.mayfly.engine;

import dev.mayfly.engine.memory.Toucher;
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

  /** Whether a key whose members are due lives on. It changes nothing. */
  default boolean hasLivingMember(Key key) {
    return true;
  }

  /**
   * The table that finds a large value's members by name, or 0. The {@link Prefetcher} calls this
   * and the next without the lock: they may throw or be wrong, but must not write or loop.
   */
  default int memberTable(Storage storage, int head) {
    return 0;
  }

  /**
   * Queues what a reference in that table leads to, and says whether to be called again, with the
   * next step, once that has been read. Steps count from 0.
   */
  default boolean prefetchMember(Storage storage, int ref, int step, Toucher toucher) {
    toucher.addSlot(storage.records, ref);
    return false;
  }
}
