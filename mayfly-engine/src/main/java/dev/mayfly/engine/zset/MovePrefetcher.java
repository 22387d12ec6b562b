package dev.mayfly.engine.zset;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Toucher;

/**
 * For a batch of members that are about to get a score, warms the leaves that they will leave and
 * enter. The upper levels of a tree stay in the cache, so only the last branch and the leaf are
 * waited for, each by the whole batch at once. It takes no lock: it may throw or be wrong.
 */
public final class MovePrefetcher {
  private final Toucher toucher;
  private final Blocks[] heaps;
  private final int[] branches;
  private final double[] scores;
  private int count;

  public MovePrefetcher(int capacity, Toucher toucher) {
    this.toucher = toucher;
    this.heaps = new Blocks[capacity];
    this.branches = new int[capacity];
    this.scores = new double[capacity];
  }

  /** The member's likely reference in the set's index is 0 if it is new. */
  public void add(Blocks blocks, int head, int ref, double score) {
    if (!Tree.isCold(blocks, head)) {
      return;
    }
    int node = Tree.root(blocks, head);
    for (int level = Branches.level(blocks, node); level > 1; level--) {
      node = Branches.likelyChild(blocks, node, score);
    }
    Branches.prefetch(blocks, node, toucher);
    if (ref != 0) {
      Leaf.prefetch(blocks, Leaf.leafOf(ref), toucher);
    }
    heaps[count] = blocks;
    branches[count] = node;
    scores[count++] = score;
  }

  /** To be called once what {@link #add} queued has been read. */
  public void touchLeaves() {
    for (int i = 0; i < count; i++) {
      Leaf.prefetch(heaps[i], Branches.likelyChild(heaps[i], branches[i], scores[i]), toucher);
    }
    toucher.touch();
  }

  public void clear() {
    count = 0;
  }
}
