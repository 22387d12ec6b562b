package dev.mayfly.engine.index;

import static dev.mayfly.engine.index.HashIndex.NEVER;

import dev.mayfly.engine.memory.Ropes;

/**
 * A tree of minimums above a table's segments, which leads to the ones that hold something due.
 *
 * <p>It is a rope of longs in heap order: the segment with a prefix of {@code depth} bits is node
 * {@code 2^depth + prefix}. Nodes below a segment hold {@code NEVER}. So the tree has the shape of
 * the directory, and growing it only adds a level at its end.
 */
final class DeadlineTree {
  private static final int ROOT = 1;

  private final Ropes ropes;

  DeadlineTree(Ropes ropes) {
    this.ropes = ropes;
  }

  static int node(int prefix, int depth) {
    return 1 << depth | prefix;
  }

  int create() {
    int tree = ropes.create(0);
    setDepth(tree, 0);
    return tree;
  }

  void setDepth(int tree, int depth) {
    int had = nodes(tree);
    ropes.resize(tree, (2 * Long.BYTES) << depth);
    for (int node = had; node < 2 << depth; node++) {
      ropes.putLong(tree, node * Long.BYTES, NEVER);
    }
  }

  long earliest(int tree) {
    return bound(tree, ROOT);
  }

  long bound(int tree, int node) {
    return ropes.getLong(tree, node * Long.BYTES);
  }

  void lower(int tree, int leaf, long bound) {
    for (int node = leaf; node >= ROOT && bound < bound(tree, node); node >>= 1) {
      ropes.putLong(tree, node * Long.BYTES, bound);
    }
  }

  void set(int tree, int leaf, long bound) {
    long least = bound;
    for (int node = leaf; node >= ROOT; node >>= 1) {
      ropes.putLong(tree, node * Long.BYTES, least);
      least = Math.min(least, bound(tree, node ^ 1));
    }
  }

  /** The first position of the segment with the earliest bound. */
  long earliestSegment(int tree) {
    return descend(tree, earliest(tree), 0);
  }

  /**
   * The first position of a segment whose bound is at most {@code limit}, as the root's must be.
   * Where both branches have one, the next bit of {@code choices} decides.
   */
  long descend(int tree, long limit, long choices) {
    int node = ROOT;
    int depth = 0;
    for (int nodes = nodes(tree); 2 * node < nodes; depth++) {
      int preferred = 2 * node + (int) (choices >>> depth & 1);
      if (bound(tree, preferred) <= limit) {
        node = preferred;
      } else if (bound(tree, preferred ^ 1) <= limit) {
        node = preferred ^ 1;
      } else {
        break;
      }
    }
    return Directory.start(node - (1 << depth), depth);
  }

  private int nodes(int tree) {
    return ropes.length(tree) / Long.BYTES;
  }
}
