package dev.mayfly.engine.zset;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Toucher;

/**
 * The layout of a tree's inner nodes, and the changes that keep them balanced.
 *
 * <pre>
 * branch:  | parent (4) | count (2) | level (2) | 31 links | 31 floors (8 each) |
 * link:    | child (4) | entries under the child (4) |
 * </pre>
 *
 * The children of level 1 are leaves, which also start with their parent. A floor is a score that
 * no entry of its child is below and no entry of an earlier child is above; removals leave it true,
 * so it needs no upkeep. The first floor of a branch means nothing. The root's parent is 0.
 */
final class Branches {
  static final int PARENT = 0;

  private static final int FANOUT = 31;
  private static final int SPARSE = FANOUT / 4;
  private static final int MAX_MERGED = FANOUT * 3 / 4;

  private static final int COUNT = 4;
  private static final int LEVEL = 6;
  private static final int LINKS = 8;
  private static final int FLOORS = LINKS + FANOUT * Long.BYTES;
  private static final int BYTES = FLOORS + FANOUT * Double.BYTES;

  private Branches() {}

  /** A root above {@code child}. */
  static int createRoot(Blocks blocks, int level, int child, int size) {
    int root = create(blocks, level);
    insert(blocks, root, 0, child, size, 0);
    return root;
  }

  static int parent(Blocks blocks, int node) {
    return blocks.getInt(node, PARENT);
  }

  static int count(Blocks blocks, int branch) {
    return blocks.getUnsignedShort(branch, COUNT);
  }

  static int level(Blocks blocks, int branch) {
    return blocks.getUnsignedShort(branch, LEVEL);
  }

  static int child(Blocks blocks, int branch, int index) {
    return blocks.getInt(branch, LINKS + index * Long.BYTES);
  }

  static int size(Blocks blocks, int branch, int index) {
    return blocks.getInt(branch, LINKS + index * Long.BYTES + Integer.BYTES);
  }

  static double floor(Blocks blocks, int branch, int index) {
    return Double.longBitsToDouble(blocks.getLong(branch, FLOORS + index * Double.BYTES));
  }

  static int indexOf(Blocks blocks, int branch, int child) {
    int index = 0;
    while (child(blocks, branch, index) != child) {
      index++;
    }
    return index;
  }

  /** Queues the links that a climb from {@code node} reads first. Needs no lock. */
  static void prefetchParent(Blocks blocks, int node, Toucher toucher) {
    for (int offset = 0; offset < FLOORS; offset += Leaf.LINE_BYTES) {
      toucher.addBlock(blocks, parent(blocks, node), offset);
    }
  }

  static void prefetch(Blocks blocks, int branch, Toucher toucher) {
    for (int offset = 0; offset < BYTES; offset += Leaf.LINE_BYTES) {
      toucher.addBlock(blocks, branch, offset);
    }
  }

  /** The child that a score leads to, unless members decide. Needs no lock. */
  static int likelyChild(Blocks blocks, int branch, double score) {
    int low = 0;
    for (int span = Math.min(count(blocks, branch), FANOUT); span > 1; span -= span / 2) {
      low += floor(blocks, branch, low + span / 2) < score ? span / 2 : 0;
    }
    return child(blocks, branch, low);
  }

  /** How many entries of the tree lie before those under {@code node}. */
  static int entriesBefore(Blocks blocks, int node) {
    int entries = 0;
    for (int branch; (branch = parent(blocks, node)) != 0; node = branch) {
      for (int at = LINKS; blocks.getInt(branch, at) != node; at += Long.BYTES) {
        entries += blocks.getInt(branch, at + Integer.BYTES);
      }
    }
    return entries;
  }

  /** Tells every branch above {@code node} that it has gained or lost entries. */
  static void recount(Blocks blocks, int node, int change) {
    for (int branch; (branch = parent(blocks, node)) != 0; node = branch) {
      addToSize(blocks, branch, indexOf(blocks, branch, node), change);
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
    int index = indexOf(blocks, branch, node);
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
    int own = indexOf(blocks, above, branch);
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
      blocks.putInt(only, PARENT, 0);
      root = only;
    }
    return root;
  }

  private static int create(Blocks blocks, int level) {
    int branch = blocks.allocate(BYTES);
    blocks.putInt(branch, PARENT, 0);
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
    for (int index = had; index < had + moved; index++) {
      blocks.putInt(child(blocks, to, index), PARENT, to);
    }
  }

  private static void insert(
      Blocks blocks, int branch, int index, int child, int size, double floor) {
    int count = count(blocks, branch);
    copy(blocks, branch, index, branch, index + 1, count - index);
    blocks.putShort(branch, COUNT, count + 1);
    blocks.putLong(branch, LINKS + index * Long.BYTES, (long) size << Integer.SIZE | child);
    setFloor(blocks, branch, index, floor);
    blocks.putInt(child, PARENT, branch);
  }

  private static void copy(Blocks blocks, int from, int fromIndex, int to, int toIndex, int count) {
    int source = fromIndex * Long.BYTES;
    int target = toIndex * Long.BYTES;
    blocks.copy(from, LINKS + source, to, LINKS + target, count * Long.BYTES);
    blocks.copy(from, FLOORS + source, to, FLOORS + target, count * Double.BYTES);
  }

  private static int total(Blocks blocks, int branch) {
    int entries = 0;
    for (int index = 0; index < count(blocks, branch); index++) {
      entries += size(blocks, branch, index);
    }
    return entries;
  }

  private static void addToSize(Blocks blocks, int branch, int index, int change) {
    int offset = LINKS + index * Long.BYTES + Integer.BYTES;
    blocks.putInt(branch, offset, blocks.getInt(branch, offset) + change);
  }

  private static void setFloor(Blocks blocks, int branch, int index, double floor) {
    blocks.putLong(branch, FLOORS + index * Double.BYTES, Double.doubleToRawLongBits(floor));
  }
}
