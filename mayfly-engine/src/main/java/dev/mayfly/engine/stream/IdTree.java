package dev.mayfly.engine.stream;

import dev.mayfly.engine.memory.Blocks;

/**
 * B+ trees that map IDs to payloads of a fixed size, and a cursor on them. A tree is named by the
 * handle of its root, which never changes. The cursor is valid until the tree is changed through
 * another one.
 *
 * <pre>
 * node:    | records (2) | height (2) | size of the tree (8), in the root | records |
 * record:  | ID (16) | payload, or in a branch the child (4) |
 * </pre>
 *
 * IDs mostly arrive in order and leave in order. So a node that overflows at the far right stays
 * full, and nodes are never merged: they shrink with their content, and go when they are empty. The
 * first ID of a branch is never compared.
 */
final class IdTree {
  private static final int COUNT = 0;
  private static final int HEIGHT = 2;
  private static final int SIZE = 4;
  private static final int RECORDS = 12;
  private static final int BRANCH_RECORD_BYTES = StreamId.BYTES + Integer.BYTES;
  private static final int MAX_NODE_BYTES = 1024 - Blocks.OVERHEAD_BYTES;
  private static final int MAX_LEVELS = 12;

  private final int leafRecordBytes;
  private final StreamId id = new StreamId();

  /** The way to the cursor, by height: the leaf is at 0. */
  private final int[] nodes = new int[MAX_LEVELS];

  private final int[] indexes = new int[MAX_LEVELS];
  private Blocks blocks;
  private int root;

  IdTree(Blocks blocks, int payloadBytes) {
    this.blocks = blocks;
    this.leafRecordBytes = StreamId.BYTES + payloadBytes;
  }

  /** An empty tree. */
  static int create(Blocks blocks) {
    int root = blocks.allocate(RECORDS);
    blocks.fill(root, 0, RECORDS, 0);
    return root;
  }

  IdTree open(Blocks blocks, int root) {
    this.blocks = blocks;
    this.root = root;
    return this;
  }

  long size() {
    return blocks.getLong(root, SIZE);
  }

  /** The ID at the cursor, which the next call overwrites. */
  StreamId id() {
    return id.load(blocks, nodes[0], offset(0, indexes[0]));
  }

  int getInt(int field) {
    return blocks.getInt(nodes[0], payload() + field);
  }

  long getLong(int field) {
    return blocks.getLong(nodes[0], payload() + field);
  }

  void putInt(int field, int value) {
    blocks.putInt(nodes[0], payload() + field, value);
  }

  void putLong(int field, long value) {
    blocks.putLong(nodes[0], payload() + field, value);
  }

  boolean first() {
    nodes[height()] = root;
    descendAlongEdge(height(), 1);
    return count(root) > 0;
  }

  boolean last() {
    nodes[height()] = root;
    descendAlongEdge(height(), -1);
    return count(root) > 0;
  }

  boolean next() {
    return step(1);
  }

  boolean previous() {
    return step(-1);
  }

  /** Leaves the cursor on the ID, or else just before where it would be. */
  boolean find(StreamId wanted) {
    int node = root;
    for (int level = height(); level > 0; level--) {
      nodes[level] = node;
      indexes[level] = floorIndex(node, level, 0, wanted);
      node = child(level);
    }
    nodes[0] = node;
    indexes[0] = floorIndex(node, 0, -1, wanted);
    return indexes[0] >= 0 && order(node, 0, indexes[0], wanted) == 0;
  }

  /** Goes to the least ID that is not before {@code wanted}. */
  boolean ceiling(StreamId wanted) {
    return find(wanted) || next();
  }

  /** Goes to the greatest ID that is not after {@code wanted}. */
  boolean floor(StreamId wanted) {
    return find(wanted) || indexes[0] >= 0 || previous();
  }

  /** Puts the cursor on the ID, and says whether it had to be added, with any payload. */
  boolean add(StreamId added) {
    if (find(added)) {
      return false;
    }
    if (isFull(0)) {
      splitOnTheWayTo(added);
    }
    openGap(0, ++indexes[0]);
    added.store(blocks, nodes[0], offset(0, indexes[0]));
    blocks.putLong(root, SIZE, size() + 1);
    return true;
  }

  /** Removes the record at the cursor, which is then invalid. */
  void remove() {
    blocks.putLong(root, SIZE, size() - 1);
    removeFrom(0, 1);
  }

  /** Frees some leaves, and says whether the whole tree is gone. */
  boolean freeSome(int leaves) {
    for (int i = 0; i < leaves && height() > 0; i++) {
      first();
      removeFrom(0, count(nodes[0]));
    }
    boolean gone = height() == 0;
    if (gone) {
      blocks.free(root);
    }
    return gone;
  }

  private void removeFrom(int level, int records) {
    int node = nodes[level];
    int left = count(node) - records;
    if (left == 0 && node != root) {
      blocks.free(node);
      removeFrom(level + 1, 1);
      return;
    }
    int at = offset(level, indexes[level]);
    blocks.copy(node, offset(level, indexes[level] + records), node, at, offset(level, left) - at);
    blocks.putShort(node, COUNT, left);
    if (offset(level, left + 1) < blocks.capacity(node) / 4) {
      blocks.resize(node, 2 * offset(level, left + 1));
    }
    while (node == root && height() > 0 && count(root) == 1) {
      int only = blocks.getInt(root, RECORDS + StreamId.BYTES);
      long size = size();
      blocks.resize(root, blocks.capacity(only));
      blocks.copy(only, 0, root, 0, offset(height() - 1, count(only)));
      blocks.putLong(root, SIZE, size);
      blocks.free(only);
    }
  }

  /** Splits full nodes, the highest first, until the leaf for an ID has room. */
  private void splitOnTheWayTo(StreamId added) {
    boolean appending = true;
    for (int level = height(); level >= 0; level--) {
      appending &= indexes[level] == count(nodes[level]) - 1;
    }
    while (isFull(0)) {
      int level = 0;
      while (level < height() && isFull(level + 1)) {
        level++;
      }
      if (level == height()) {
        growRoot();
      } else {
        split(level, appending, added);
      }
      find(added);
    }
  }

  private void growRoot() {
    int height = height();
    int bytes = offset(height, count(root));
    int only = blocks.allocate(bytes);
    blocks.copy(root, 0, only, 0, bytes);
    blocks.resize(root, offset(1, 2));
    blocks.putShort(root, COUNT, 1);
    blocks.putShort(root, HEIGHT, height + 1);
    blocks.putInt(root, RECORDS + StreamId.BYTES, only);
  }

  private void split(int level, boolean appending, StreamId added) {
    int node = nodes[level];
    int count = count(node);
    int moved = appending ? Math.min(level, 1) : count / 2;
    int sibling = blocks.allocate(MAX_NODE_BYTES);
    blocks.copy(
        node, offset(level, count - moved), sibling, RECORDS, offset(level, moved) - RECORDS);
    blocks.putShort(sibling, COUNT, moved);
    blocks.putShort(sibling, HEIGHT, level);
    blocks.putShort(node, COUNT, count - moved);

    int index = indexes[level + 1] + 1;
    int parent = nodes[level + 1];
    openGap(level + 1, index);
    (moved == 0 ? added : id.load(blocks, sibling, RECORDS))
        .store(blocks, parent, offset(level + 1, index));
    blocks.putInt(parent, offset(level + 1, index) + StreamId.BYTES, sibling);
  }

  private void openGap(int level, int index) {
    int node = nodes[level];
    int count = count(node);
    if (offset(level, count + 1) > blocks.capacity(node)) {
      blocks.resize(node, Math.min(MAX_NODE_BYTES, offset(level, 2 * count + 1)));
    }
    if (index < count) {
      int at = offset(level, index);
      blocks.copy(node, at, node, offset(level, index + 1), offset(level, count) - at);
    }
    blocks.putShort(node, COUNT, count + 1);
  }

  private boolean step(int direction) {
    for (int level = 0; level <= height(); level++) {
      int index = indexes[level] + direction;
      if (index >= 0 && index < count(nodes[level])) {
        indexes[level] = index;
        if (level > 0) {
          nodes[level - 1] = child(level);
          descendAlongEdge(level - 1, direction);
        }
        return true;
      }
    }
    return false;
  }

  /** Goes to the record that a walk in this direction meets first below a node of the way. */
  private void descendAlongEdge(int top, int direction) {
    for (int level = top; level >= 0; level--) {
      indexes[level] = direction > 0 ? 0 : count(nodes[level]) - 1;
      if (level > 0) {
        nodes[level - 1] = child(level);
      }
    }
  }

  private int floorIndex(int node, int level, int least, StreamId wanted) {
    int high = count(node) - 1;
    if (high <= least || order(node, level, high, wanted) <= 0) {
      return high;
    }
    int low = least;
    while (low + 1 < high) {
      int middle = (low + high) >> 1;
      if (order(node, level, middle, wanted) <= 0) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int order(int node, int level, int index, StreamId other) {
    int at = offset(level, index);
    long millis = blocks.getLong(node, at);
    return millis != other.millis()
        ? Long.compareUnsigned(millis, other.millis())
        : Long.compareUnsigned(blocks.getLong(node, at + Long.BYTES), other.sequence());
  }

  private boolean isFull(int level) {
    return offset(level, count(nodes[level]) + 1) > MAX_NODE_BYTES;
  }

  private int child(int level) {
    return blocks.getInt(nodes[level], offset(level, indexes[level]) + StreamId.BYTES);
  }

  private int payload() {
    return offset(0, indexes[0]) + StreamId.BYTES;
  }

  private int offset(int level, int index) {
    return RECORDS + index * (level == 0 ? leafRecordBytes : BRANCH_RECORD_BYTES);
  }

  private int count(int node) {
    return blocks.getUnsignedShort(node, COUNT);
  }

  private int height() {
    return blocks.getUnsignedShort(root, HEIGHT);
  }
}
