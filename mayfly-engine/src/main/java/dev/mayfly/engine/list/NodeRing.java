package dev.mayfly.engine.list;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.record.Storage;

/**
 * The nodes of a large list in order, each with the position of its first element, and a reusable
 * view of them. Positions are relative to each other, so a change renumbers only the nodes between
 * it and the nearer end: none for a push or a pop. An index is found by binary search.
 *
 * <pre>
 * head:  | size (8) | footprint (8) | ring (4) | mask (4) | first slot (4) | nodes (4) |
 * slot:  | position (8) | node (4) | unused (4) |
 * </pre>
 */
final class NodeRing {
  private static final int SIZE = 0;
  private static final int FOOTPRINT = 8;
  private static final int RING = 16;
  private static final int MASK = 20;
  private static final int FIRST = 24;
  private static final int NODES = 28;
  private static final int HEAD_BYTES = 32;
  private static final int SLOT_BYTES = 16;
  private static final int SLOT_NODE = 8;
  private static final int MIN_SLOTS = 4;

  private Blocks blocks;
  private Ropes ropes;
  private int head;

  NodeRing(Storage storage) {
    blocks = storage.blocks;
    ropes = storage.ropes;
  }

  void open(Storage storage, int head) {
    this.blocks = storage.blocks;
    this.ropes = storage.ropes;
    this.head = head;
  }

  /** Opens a new, empty ring and returns its head. */
  int create(Storage storage) {
    open(storage, storage.blocks.allocate(HEAD_BYTES));
    blocks.fill(head, 0, HEAD_BYTES, 0);
    blocks.putInt(head, RING, ropes.create(MIN_SLOTS * SLOT_BYTES));
    blocks.putInt(head, MASK, MIN_SLOTS - 1);
    return head;
  }

  /** Frees what is left once the nodes are gone. */
  void free() {
    ropes.free(blocks.getInt(head, RING));
    blocks.free(head);
  }

  long size() {
    return blocks.getLong(head, SIZE);
  }

  long footprint() {
    return blocks.getLong(head, FOOTPRINT);
  }

  /** Adds what was allocated since {@link Blocks#allocatedBytes} was {@code before}. */
  void charge(long before) {
    if (blocks.allocatedBytes() != before) {
      blocks.putLong(head, FOOTPRINT, footprint() + blocks.allocatedBytes() - before);
    }
  }

  int nodes() {
    return blocks.getInt(head, NODES);
  }

  /** The handle of the node of this rank. */
  int node(int rank) {
    return ropes.getInt(blocks.getInt(head, RING), slot(rank) + SLOT_NODE);
  }

  /** The index in the list of a node's first element. */
  long firstIndex(int rank) {
    return rank == 0 ? 0 : position(rank) - position(0);
  }

  /** The rank of the node that holds an element. */
  int rankOf(long index) {
    if (index == 0) {
      return 0;
    }
    long wanted = position(0) + index;
    int high = nodes() - 1;
    int low = position(high) <= wanted ? high : 0;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (position(middle) <= wanted) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Notes that a node has gained elements, or lost them if {@code change} is negative. */
  void resized(int rank, long change) {
    int nodes = nodes();
    if (rank < nodes / 2) {
      renumber(0, rank + 1, -change);
    } else if (rank + 1 < nodes) {
      renumber(rank + 1, nodes, change);
    }
    addToSize(change);
  }

  void addToSize(long change) {
    blocks.putLong(head, SIZE, size() + change);
  }

  /** Adds a node whose first element has this index. The size stays as it is. */
  void insert(int rank, int node, long firstIndex) {
    int nodes = nodes();
    long position = (nodes == 0 ? 0 : position(0)) + firstIndex;
    if (nodes > blocks.getInt(head, MASK)) {
      rebuild(2 * nodes);
    }
    if (rank < nodes / 2) {
      turn(-1);
      for (int i = 0; i < rank; i++) {
        move(i + 1, i);
      }
    } else {
      for (int i = nodes; i > rank; i--) {
        move(i - 1, i);
      }
    }
    put(rank, node, position);
    blocks.putInt(head, NODES, nodes + 1);
  }

  /** Forgets a node that has lost all its elements. */
  void remove(int rank) {
    boolean nearLeft = rank < nodes() / 2;
    for (int i = rank; nearLeft && i > 0; i--) {
      move(i - 1, i);
    }
    for (int i = rank; !nearLeft && i < nodes() - 1; i++) {
      move(i + 1, i);
    }
    drop(nearLeft ? End.LEFT : End.RIGHT, 1);
  }

  /** Forgets the outermost slots on one side. */
  void drop(End side, int count) {
    if (side == End.LEFT) {
      turn(count);
    }
    int nodes = nodes() - count;
    blocks.putInt(head, NODES, nodes);
    int slots = Math.max(MIN_SLOTS, 4 * Integer.highestOneBit(nodes));
    if (slots <= blocks.getInt(head, MASK) / 2) {
      rebuild(slots);
    }
  }

  long position(int rank) {
    return ropes.getLong(blocks.getInt(head, RING), slot(rank));
  }

  void put(int rank, int node, long position) {
    put(blocks.getInt(head, RING), slot(rank), node, position);
  }

  private void put(int ring, int slot, int node, long position) {
    ropes.putLong(ring, slot, position);
    ropes.putInt(ring, slot + SLOT_NODE, node);
  }

  private void renumber(int from, int to, long change) {
    int ring = blocks.getInt(head, RING);
    for (int rank = from; rank < to; rank++) {
      int slot = slot(rank);
      ropes.putLong(ring, slot, ropes.getLong(ring, slot) + change);
    }
  }

  private void move(int from, int to) {
    put(to, node(from), position(from));
  }

  private void turn(int slots) {
    blocks.putInt(head, FIRST, blocks.getInt(head, FIRST) + slots);
  }

  private void rebuild(int slots) {
    int ring = ropes.create(slots * SLOT_BYTES);
    for (int rank = 0; rank < nodes(); rank++) {
      put(ring, rank * SLOT_BYTES, node(rank), position(rank));
    }
    ropes.free(blocks.getInt(head, RING));
    blocks.putInt(head, RING, ring);
    blocks.putInt(head, MASK, slots - 1);
    blocks.putInt(head, FIRST, 0);
  }

  private int slot(int rank) {
    return ((blocks.getInt(head, FIRST) + rank) & blocks.getInt(head, MASK)) * SLOT_BYTES;
  }
}
