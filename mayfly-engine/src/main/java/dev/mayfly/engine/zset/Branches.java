package dev.mayfly.engine.zset;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.engine.memory.Toucher;

/**
 * The layout of a tree's inner nodes, and the changes that keep them balanced.
 *
 * <pre>
 * branch:  | place (4) | count (2) | level (2) | 31 floors (8) | 31 sizes (4) | 31 children (4) |
 * place:   | parent (27 bits) | index among its children (5 bits) |
 * </pre>
 *
 * The children of level 1 are leaves, which also start with their place, so a climb searches for
 * nothing. A size counts the entries under its child. A floor is a score that no entry of its child
 * is below and no entry of an earlier child is above; removals leave it true, so it needs no
 * upkeep. The first floor of a branch means nothing. The root's place is 0.
 */
final class Branches {
  static final int PLACE = 0;

  /** The bits that a handle leaves free for an index or a mark. */
  static final int INDEX_BITS = 5;

  /** There are so few branches above this level that they stay in the cache. */
  static final int HIGHEST_COLD_LEVEL = 2;

  private static final int FANOUT = 31;
  private static final int SPARSE = FANOUT / 4;
  private static final int MAX_MERGED = FANOUT * 3 / 4;

  private static final int COUNT = 4;
  private static final int LEVEL = 6;
  private static final int FLOORS = 8;
  private static final int SIZES = FLOORS + FANOUT * Double.BYTES;
  private static final int CHILDREN = SIZES + FANOUT * Integer.BYTES;
  private static final int BYTES = CHILDREN + FANOUT * Integer.BYTES;

  private Branches() {}

  /** A root above {@code child}. */
  static int createRoot(Blocks blocks, int level, int child, int size) {
    int root = create(blocks, level);
    insert(blocks, root, 0, child, size, 0);
    return root;
  }

  /** A block whose handle is small enough for a node. */
  static int allocateNode(Blocks blocks, int bytes) {
    int node = blocks.allocate(bytes);
    if (node >>> (Integer.SIZE - INDEX_BITS) != 0) {
      blocks.free(node);
      throw new MemoryExhaustedException("A shard has too many blocks for a sorted set");
    }
    return node;
  }

  static int parent(Blocks blocks, int node) {
    return blocks.getInt(node, PLACE) >>> INDEX_BITS;
  }

  static int indexInParent(Blocks blocks, int node) {
    return indexIn(blocks.getInt(node, PLACE));
  }

  static int count(Blocks blocks, int branch) {
    return blocks.getUnsignedShort(branch, COUNT);
  }

  static int level(Blocks blocks, int branch) {
    return blocks.getUnsignedShort(branch, LEVEL);
  }

  static int child(Blocks blocks, int branch, int index) {
    return blocks.getInt(branch, CHILDREN + index * Integer.BYTES);
  }

  static int size(Blocks blocks, int branch, int index) {
    return blocks.getInt(branch, SIZES + index * Integer.BYTES);
  }

  static double floor(Blocks blocks, int branch, int index) {
    return Double.longBitsToDouble(blocks.getLong(branch, FLOORS + index * Double.BYTES));
  }

  /** Queues what a climb from {@code node} reads or changes in its parent. Needs no lock. */
  static void prefetchParent(Blocks blocks, int node, Toucher toucher) {
    int place = blocks.getInt(node, PLACE);
    toucher.addBlock(blocks, place >>> INDEX_BITS, PLACE);
    toucher.addBlock(blocks, place >>> INDEX_BITS, SIZES + indexIn(place) * Integer.BYTES);
  }

  /** Queues what a descent by score reads: the floors and the children. Needs no lock. */
  static void prefetch(Blocks blocks, int branch, Toucher toucher) {
    for (int offset = 0; offset < SIZES; offset += Leaf.LINE_BYTES) {
      toucher.addBlock(blocks, branch, offset);
    }
    toucher.addBlock(blocks, branch, CHILDREN);
    toucher.addBlock(blocks, branch, BYTES - 1);
  }

  /** The index of the last child whose floor is below a score, or else 0. Needs no lock. */
  static int lastBelow(Blocks blocks, int branch, double score) {
    int low = 0;
    for (int span = Math.min(count(blocks, branch), FANOUT); span > 1; span -= span >>> 1) {
      int middle = low + (span >>> 1);
      low = floor(blocks, branch, middle) < score ? middle : low;
    }
    return low;
  }

  /** The first leaf under a child of a branch on some level. */
  static int firstLeaf(Blocks blocks, int branch, int level, int index) {
    int node = child(blocks, branch, index);
    for (int above = level; above > 1; above--) {
      node = child(blocks, node, 0);
    }
    return node;
  }

  static int lastLeaf(Blocks blocks, int branch) {
    int node = branch;
    for (int level = level(blocks, branch); level > 0; level--) {
      node = child(blocks, node, count(blocks, node) - 1);
    }
    return node;
  }

  /** How many entries of the tree lie before those under {@code node}. */
  static int entriesBefore(Blocks blocks, int node) {
    int entries = 0;
    for (int place; (place = blocks.getInt(node, PLACE)) != 0; ) {
      node = place >>> INDEX_BITS;
      entries += sumOfSizes(blocks, node, indexIn(place));
    }
    return entries;
  }

  /** Tells every branch above {@code node} that it has gained or lost entries. */
  static void recount(Blocks blocks, int node, int change) {
    for (int place; (place = blocks.getInt(node, PLACE)) != 0; ) {
      node = place >>> INDEX_BITS;
      addToSize(blocks, node, indexIn(place), change);
    }
  }

  /** Links in {@code sibling}, which has taken the last {@code size} entries of {@code node}. */
  static void addSibling(Blocks blocks, int node, int sibling, int size, double floor) {
    if (parent(blocks, node) == 0) {
      createRoot(blocks, level(blocks, node) + 1, node, total(blocks, node) + size);
    } else if (count(blocks, parent(blocks, node)) == FANOUT) {
      split(blocks, parent(blocks, node));
    }
    int branch = parent(blocks, node);
    int index = indexInParent(blocks, node);
    addToSize(blocks, branch, index, -size);
    insert(blocks, branch, index + 1, sibling, size, floor);
  }

  /** The index of the child that the one at {@code index} would merge with, or -1. */
  static int neighbour(Blocks blocks, int branch, int index) {
    return index == 0 && count(blocks, branch) > 1 ? 1 : index - 1;
  }

  /** Frees a child whose entries have all gone to the adjacent child at {@code heir}. */
  static void bequeath(Blocks blocks, int branch, int index, int heir) {
    addToSize(blocks, branch, heir, size(blocks, branch, index));
    if (heir > index) {
      setFloor(blocks, branch, heir, floor(blocks, branch, index));
    }
    drop(blocks, branch, index);
  }

  /** Frees a child, and merges or frees the branches that this leaves sparse, short of the root. */
  static void drop(Blocks blocks, int branch, int index) {
    blocks.free(child(blocks, branch, index));
    int count = count(blocks, branch) - 1;
    copy(blocks, branch, index + 1, branch, index, count - index);
    blocks.putShort(branch, COUNT, count);
    int above = parent(blocks, branch);
    if (above == 0 || count > SPARSE) {
      return;
    }
    int own = indexInParent(blocks, branch);
    int other = neighbour(blocks, above, own);
    if (count == 0) {
      drop(blocks, above, own);
    } else if (other >= 0 && count + count(blocks, child(blocks, above, other)) <= MAX_MERGED) {
      merge(blocks, above, Math.max(own, other));
    }
  }

  /** The root, after {@code known} has been given a parent or left with a single branch. */
  static int settleRoot(Blocks blocks, int known) {
    int root = known;
    while (parent(blocks, root) != 0) {
      root = parent(blocks, root);
    }
    while (count(blocks, root) == 1 && level(blocks, root) > 1) {
      int only = child(blocks, root, 0);
      blocks.free(root);
      blocks.putInt(only, PLACE, 0);
      root = only;
    }
    return root;
  }

  private static int create(Blocks blocks, int level) {
    int branch = allocateNode(blocks, BYTES);
    blocks.putInt(branch, PLACE, 0);
    blocks.putShort(branch, COUNT, 0);
    blocks.putShort(branch, LEVEL, level);
    return branch;
  }

  private static void split(Blocks blocks, int branch) {
    int right = create(blocks, level(blocks, branch));
    moveTail(blocks, branch, FANOUT / 2, right);
    addSibling(blocks, branch, right, total(blocks, right), floor(blocks, right, 0));
  }

  /** Merges the child at {@code index} into the one before it. */
  private static void merge(Blocks blocks, int above, int index) {
    int right = child(blocks, above, index);
    setFloor(blocks, right, 0, floor(blocks, above, index));
    moveTail(blocks, right, 0, child(blocks, above, index - 1));
    bequeath(blocks, above, index, index - 1);
  }

  private static void moveTail(Blocks blocks, int from, int first, int to) {
    int moved = count(blocks, from) - first;
    int had = count(blocks, to);
    copy(blocks, from, first, to, had, moved);
    blocks.putShort(from, COUNT, first);
    blocks.putShort(to, COUNT, had + moved);
  }

  private static void insert(
      Blocks blocks, int branch, int index, int child, int size, double floor) {
    int count = count(blocks, branch);
    copy(blocks, branch, index, branch, index + 1, count - index);
    blocks.putShort(branch, COUNT, count + 1);
    blocks.putInt(branch, SIZES + index * Integer.BYTES, size);
    blocks.putInt(branch, CHILDREN + index * Integer.BYTES, child);
    setFloor(blocks, branch, index, floor);
    blocks.putInt(child, PLACE, branch << INDEX_BITS | index);
  }

  /** Copies children, and tells each its new place. */
  private static void copy(Blocks blocks, int from, int fromIndex, int to, int toIndex, int count) {
    int source = fromIndex * Integer.BYTES;
    int target = toIndex * Integer.BYTES;
    blocks.copy(from, FLOORS + 2 * source, to, FLOORS + 2 * target, count * Double.BYTES);
    blocks.copy(from, SIZES + source, to, SIZES + target, count * Integer.BYTES);
    blocks.copy(from, CHILDREN + source, to, CHILDREN + target, count * Integer.BYTES);
    for (int index = toIndex; index < toIndex + count; index++) {
      blocks.putInt(child(blocks, to, index), PLACE, to << INDEX_BITS | index);
    }
  }

  private static int indexIn(int place) {
    return place & ((1 << INDEX_BITS) - 1);
  }

  private static int total(Blocks blocks, int branch) {
    return sumOfSizes(blocks, branch, count(blocks, branch));
  }

  /** Adds the first sizes two at a time, each in its half of a long. */
  private static int sumOfSizes(Blocks blocks, int branch, int children) {
    long sums = 0;
    long pair = 0;
    for (int index = 0; index < children; index += 2) {
      pair = blocks.getLong(branch, SIZES + index * Integer.BYTES);
      sums += pair;
    }
    int unwanted = (int) (pair >>> Integer.SIZE) * (children & 1);
    return (int) sums + (int) (sums >>> Integer.SIZE) - unwanted;
  }

  private static void addToSize(Blocks blocks, int branch, int index, int change) {
    int offset = SIZES + index * Integer.BYTES;
    blocks.putInt(branch, offset, blocks.getInt(branch, offset) + change);
  }

  private static void setFloor(Blocks blocks, int branch, int index, double floor) {
    blocks.putLong(branch, FLOORS + index * Double.BYTES, Double.doubleToRawLongBits(floor));
  }
}
