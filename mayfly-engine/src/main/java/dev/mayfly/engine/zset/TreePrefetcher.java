package dev.mayfly.engine.zset;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Toucher;

/**
 * For a batch of commands on large sets, warms the leaves that members are about to leave and those
 * that scores lead to. All descents go a level at a time, so that the whole batch waits once for
 * each. It takes no lock: it may throw or be wrong.
 */
public final class TreePrefetcher {
  private final Toucher toucher;
  private final Blocks[] heaps;
  private final int[] nodes;

  /** The level at which each descent starts, which is 0 for a leaf. */
  private final int[] levels;

  private final double[] scores;
  private int count;

  public TreePrefetcher(int capacity, Toucher toucher) {
    this.toucher = toucher;
    this.heaps = new Blocks[2 * capacity];
    this.nodes = new int[2 * capacity];
    this.levels = new int[2 * capacity];
    this.scores = new double[2 * capacity];
  }

  /** Notes the leaf of a reference in the set's index, unless 0, and of a score, unless NaN. */
  public void add(Blocks blocks, int head, int ref, double score) {
    if (ref != 0) {
      note(blocks, Leaf.leafOf(ref), 0, score);
    }
    if (!Double.isNaN(score)) {
      int root = Tree.root(blocks, head);
      note(blocks, root, Branches.level(blocks, root), score);
    }
  }

  public void touch() {
    int highest = 0;
    for (int i = 0; i < count; i++) {
      highest = Math.max(highest, levels[i]);
    }
    for (int level = highest; level > 0; level--) {
      descendFrom(level);
    }
    touchFirstLines();
    touchLeaves();
  }

  public void clear() {
    count = 0;
  }

  private void note(Blocks blocks, int node, int level, double score) {
    heaps[count] = blocks;
    nodes[count] = node;
    levels[count] = level;
    scores[count++] = score;
  }

  private void descendFrom(int level) {
    if (level <= Branches.HIGHEST_COLD_LEVEL) {
      touchFirstLines();
      touchBranches(level);
    }
    for (int i = 0; i < count; i++) {
      if (levels[i] >= level) {
        int index = Branches.lastBelow(heaps[i], nodes[i], scores[i]);
        nodes[i] = Branches.child(heaps[i], nodes[i], index);
      }
    }
  }

  private void touchBranches(int level) {
    for (int i = 0; i < count; i++) {
      if (levels[i] >= level) {
        Branches.prefetch(heaps[i], nodes[i], toucher);
      }
    }
    toucher.touch();
  }

  /**
   * A node's address can miss the cache too, and only in so short a loop do those misses overlap.
   */
  private void touchFirstLines() {
    for (int i = 0; i < count; i++) {
      toucher.addBlock(heaps[i], nodes[i], 0);
    }
    toucher.touch();
  }

  private void touchLeaves() {
    for (int i = 0; i < count; i++) {
      Leaf.prefetchRest(heaps[i], nodes[i], toucher);
      Branches.prefetchParent(heaps[i], nodes[i], toucher);
    }
    toucher.touch();
  }
}
