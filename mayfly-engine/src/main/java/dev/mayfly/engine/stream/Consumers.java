package dev.mayfly.engine.stream;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Storage;

/**
 * A reusable view of a group's consumers. A consumer is named by a handle, which is never 0.
 *
 * <pre>
 * consumer:  | roster's (4) | tree of its pending IDs (4) | seen (8) | active (8) |
 * </pre>
 */
public final class Consumers {
  /** When a consumer that has never been given an entry was active. */
  public static final long NEVER_ACTIVE = -1;

  private static final int PENDING = Roster.FIELDS;
  private static final int SEEN_MILLIS = PENDING + Integer.BYTES;
  private static final int ACTIVE_MILLIS = SEEN_MILLIS + Long.BYTES;
  private static final int BYTES = ACTIVE_MILLIS + Long.BYTES;

  final Roster roster;
  private final IdTree pending;
  private Storage storage;

  Consumers(Storage storage) {
    this.storage = storage;
    this.roster = new Roster(storage);
    this.pending = new IdTree(storage.blocks, 0);
  }

  void open(Storage storage, int root) {
    this.storage = storage;
    roster.open(storage, root);
  }

  public long size() {
    return roster.size();
  }

  /** The consumer of that name, or 0. */
  public int find(Slice name) {
    return roster.find(name);
  }

  /** Adds a consumer that is not there. */
  public int add(Slice name, long nowMillis) {
    int consumer = roster.add(name, BYTES);
    storage.blocks.putInt(consumer, PENDING, IdTree.create(storage.blocks));
    setSeen(consumer, nowMillis);
    setActive(consumer, NEVER_ACTIVE);
    return consumer;
  }

  /** All consumers, in the order of their names. */
  public int[] sorted() {
    return roster.sorted();
  }

  /** The name, in a slice that the next call reuses. */
  public Slice name(int consumer) {
    return roster.name(consumer);
  }

  /** When the consumer last tried to get entries. */
  public long seenMillis(int consumer) {
    return storage.blocks.getLong(consumer, SEEN_MILLIS);
  }

  public void setSeen(int consumer, long millis) {
    storage.blocks.putLong(consumer, SEEN_MILLIS, millis);
  }

  /** When the consumer last got entries. */
  public long activeMillis(int consumer) {
    return storage.blocks.getLong(consumer, ACTIVE_MILLIS);
  }

  public void setActive(int consumer, long millis) {
    storage.blocks.putLong(consumer, ACTIVE_MILLIS, millis);
  }

  public long pendingCount(int consumer) {
    return pending(consumer).size();
  }

  IdTree pending(int consumer) {
    return pending.open(storage.blocks, storage.blocks.getInt(consumer, PENDING));
  }
}
