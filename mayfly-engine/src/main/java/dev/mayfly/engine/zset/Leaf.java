package dev.mayfly.engine.zset;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Storage;

/**
 * The layout of a leaf, and a reusable view of one with a position in it.
 *
 * <pre>
 * leaf:       | parent (4) | marks in use (4) | run |
 * reference:  | leaf (27 bits) | mark (5 bits) |
 * </pre>
 *
 * An entry keeps its mark while it stays in its leaf, so the reference that the index holds is not
 * disturbed by the entries around it. The block is sized to its run, so a half-full leaf wastes
 * nothing.
 */
final class Leaf {
  private static final int MARK_BITS = 5;
  static final int MAX_ENTRIES = 1 << MARK_BITS;

  private static final int MARKS_IN_USE = Branches.PARENT + Integer.BYTES;
  private static final int RUN = MARKS_IN_USE + Integer.BYTES;
  static final int MAX_RUN_BYTES = Blocks.MAX_BYTES - RUN;

  /** Blocks grow and shrink in such steps, so that few changes copy the leaf. */
  private static final int STEP_BYTES = 128;

  static final int LINE_BYTES = 64;

  final Run run = new Run();
  int handle;
  int position;

  private final Span block = new Span();

  static int create(Blocks blocks) {
    int leaf = blocks.allocate(STEP_BYTES - Blocks.OVERHEAD_BYTES);
    if (leaf >>> (Integer.SIZE - MARK_BITS) != 0) {
      blocks.free(leaf);
      throw new MemoryExhaustedException("A shard has too many blocks for a sorted set");
    }
    blocks.putInt(leaf, MARKS_IN_USE, 0);
    Run.format(blocks.open(leaf, new Span()), RUN);
    return leaf;
  }

  /** Queues the lines in which {@link #standOn} will look for a reference. */
  static void prefetchHead(Blocks blocks, int ref, Toucher toucher) {
    toucher.addBlock(blocks, leafOf(ref), 0);
    toucher.addBlock(blocks, leafOf(ref), LINE_BYTES);
    toucher.addBlock(blocks, leafOf(ref), STEP_BYTES - Blocks.OVERHEAD_BYTES - 1);
  }

  /** Queues the entry of a reference, once its head is in the cache. */
  static void prefetchEntry(Blocks blocks, int ref, Toucher toucher) {
    Run.prefetchCell(blocks, leafOf(ref), RUN, ref & (MAX_ENTRIES - 1), toucher);
  }

  static int leafOf(int ref) {
    return ref >>> MARK_BITS;
  }

  Leaf open(Storage storage, int leaf) {
    handle = leaf;
    run.open(storage.blocks.open(leaf, block), RUN, storage.ropes);
    return this;
  }

  Leaf standOn(Storage storage, int ref) {
    position = open(storage, leafOf(ref)).run.findMark(ref & (MAX_ENTRIES - 1), 0);
    return this;
  }

  /** Queues the whole leaf. */
  static void prefetch(Blocks blocks, int leaf, Toucher toucher) {
    for (int offset = 0, end = blocks.capacity(leaf); offset < end; offset += LINE_BYTES) {
      toucher.addBlock(blocks, leaf, offset);
    }
  }

  int ref(int position) {
    return handle << MARK_BITS | run.mark(position);
  }

  boolean hasRoomFor(int bytes) {
    return run.count() < MAX_ENTRIES && run.length() + bytes <= MAX_RUN_BYTES;
  }

  /** Sizes the block for a run that is about to grow by {@code bytes}, or that has shrunk. */
  void fit(Storage storage, int bytes) {
    int needed = RUN + run.length() + bytes;
    if (needed > block.length() || needed + 2 * STEP_BYTES < block.length()) {
      int steps = Math.ceilDiv(needed + Blocks.OVERHEAD_BYTES, STEP_BYTES);
      storage.blocks.resize(handle, steps * STEP_BYTES - Blocks.OVERHEAD_BYTES);
      open(storage, handle);
    }
  }

  int takeMark() {
    int inUse = block.getInt(MARKS_IN_USE);
    int mark = Integer.numberOfTrailingZeros(~inUse);
    block.putInt(MARKS_IN_USE, inUse | (1 << mark));
    return mark;
  }

  void releaseMarks(int from, int entries) {
    int inUse = block.getInt(MARKS_IN_USE);
    for (int i = from; i < from + entries; i++) {
      inUse &= ~(1 << run.mark(i));
    }
    block.putInt(MARKS_IN_USE, inUse);
  }
}
