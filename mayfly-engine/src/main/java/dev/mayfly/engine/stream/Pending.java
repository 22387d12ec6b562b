package dev.mayfly.engine.stream;

import dev.mayfly.engine.memory.Blocks;

/**
 * A reusable view of the entries that a group has delivered and nobody has acknowledged, with a
 * cursor. Each is in the group's {@link IdTree}, and without a payload in its owner's.
 *
 * <pre>
 * payload:  | last delivery (8) | deliveries (8) | owner (4) |
 * </pre>
 */
public final class Pending {
  /** Stands for every consumer in {@link #ceiling}. */
  public static final int ANYONE = 0;

  private static final int DELIVERED_MILLIS = 0;
  private static final int DELIVERIES = 8;
  private static final int OWNER = 16;
  private static final int PAYLOAD_BYTES = 20;

  final IdTree tree;
  private final Consumers consumers;
  private final StreamId following = new StreamId();

  Pending(Blocks blocks, Consumers consumers) {
    this.tree = new IdTree(blocks, PAYLOAD_BYTES);
    this.consumers = consumers;
  }

  public long size() {
    return tree.size();
  }

  public boolean find(StreamId id) {
    return tree.find(id);
  }

  /** Goes to the first of an owner's entries that is not before an ID. */
  public boolean ceiling(StreamId id, int owner) {
    if (owner == ANYONE) {
      return tree.ceiling(id);
    }
    IdTree owned = consumers.pending(owner);
    return owned.ceiling(id) && tree.find(owned.id());
  }

  /** Goes on to the next of an owner's entries. */
  public boolean next(int owner) {
    return owner == ANYONE
        ? tree.next()
        : following.set(id()).increment() && ceiling(following, owner);
  }

  public boolean last() {
    return tree.last();
  }

  /** The ID at the cursor, which the next call overwrites. */
  public StreamId id() {
    return tree.id();
  }

  public int owner() {
    return tree.getInt(OWNER);
  }

  public long deliveredMillis() {
    return tree.getLong(DELIVERED_MILLIS);
  }

  public long deliveries() {
    return tree.getLong(DELIVERIES);
  }

  /** Makes an entry pending, whether or not it was, and leaves the cursor on it. */
  public void deliver(StreamId id, int owner, long deliveredMillis, long deliveries) {
    if (tree.add(id)) {
      tree.putInt(OWNER, ANYONE);
    }
    redeliver(owner, deliveredMillis, deliveries);
  }

  /** Changes the entry at the cursor. */
  public void redeliver(int owner, long deliveredMillis, long deliveries) {
    if (owner() != owner) {
      disown();
      consumers.pending(owner).add(id());
      tree.putInt(OWNER, owner);
    }
    tree.putLong(DELIVERED_MILLIS, deliveredMillis);
    tree.putLong(DELIVERIES, deliveries);
  }

  /** Removes the entry at the cursor, which is then invalid. */
  public void remove() {
    disown();
    tree.remove();
  }

  private void disown() {
    if (owner() != ANYONE) {
      IdTree owned = consumers.pending(owner());
      owned.find(id());
      owned.remove();
    }
  }
}
