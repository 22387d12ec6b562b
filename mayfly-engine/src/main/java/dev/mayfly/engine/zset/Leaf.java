package dev.mayfly.engine.zset;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Storage;

/**
 * The layout of a leaf, and a reusable view of one with a position in it.
 *
 * <pre>
 * leaf:       | place (4) | marks in use (4) | run |
 * reference:  | leaf (27 bits) | mark (5 bits) |
 * </pre>
 *
 * An entry keeps its mark while it stays in its leaf, so the reference that the index holds is not
 * disturbed by the entries around it. The block is sized to its run, so a half-full leaf wastes
 * nothing.
 */
final class Leaf {
  private static final int MARK_BITS = Branches.INDEX_BITS;
  static final int MAX_ENTRIES = 1 << MARK_BITS;

  private static final int MARKS_IN_USE = Branches.PLACE + Integer.BYTES;
  private static final int RUN = MARKS_IN_USE + Integer.BYTES;
  static final int MAX_RUN_BYTES = Blocks.MAX_BYTES - RUN;

  /** Blocks grow and shrink in such steps, so that few changes copy the leaf. */
  private static final int STEP_BYTES = 128;

  static final int LINE_BYTES = 64;

  /** What an insertion is expected to write past the end of a run. */
  private static final int LIKELY_ENTRY_BYTES = 24;

  final Run run = new Run();
  int handle;
  int position;

  private final Span block = new Span();

  /** Views a new, empty leaf with room for a run of {@code bytes}. */
  Leaf create(Storage storage, int bytes) {
    Blocks blocks = storage.blocks;
    int leaf = Branches.allocateNode(blocks, blockBytes(bytes));
    blocks.putInt(leaf, MARKS_IN_USE, 0);
    Run.format(blocks.open(leaf, block), RUN);
    return open(storage, leaf);
  }

  /** Queues the lines that lead to any entry of a leaf, and in which its first one starts. */
  static void prefetchHead(Blocks blocks, int leaf, Toucher toucher) {
    toucher.addBlock(blocks, leaf, 0);
    toucher.addBlock(blocks, leaf, LINE_BYTES);
    toucher.addBlock(blocks, leaf, STEP_BYTES - Blocks.OVERHEAD_BYTES - 1);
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

  /** Queues a leaf, once its first line has given its length. Needs no lock. */
  static void prefetchRest(Blocks blocks, int leaf, Toucher toucher) {
    int end = RUN + Run.likelyLength(blocks, leaf, RUN) + LIKELY_ENTRY_BYTES;
    int last = Math.min(end, blocks.capacity(leaf)) - 1;
    for (int offset = LINE_BYTES; offset < last + LINE_BYTES; offset += LINE_BYTES) {
      toucher.addBlock(blocks, leaf, Math.min(offset, last));
    }
  }

  int ref(int position) {
    return refOfMark(run.mark(position));
  }

  int refOfMark(int mark) {
    return handle << MARK_BITS | mark;
  }

  boolean hasRoomFor(int bytes) {
    return run.count() < MAX_ENTRIES && run.length() + bytes <= MAX_RUN_BYTES;
  }

  /** Makes room for the run to grow by {@code bytes}. */
  void reserve(Storage storage, int bytes) {
    int runBytes = run.length() + bytes;
    if (RUN + runBytes > block.length()) {
      resize(storage, runBytes);
    }
  }

  /** Gives back room after the run has shrunk. */
  void trim(Storage storage) {
    int runBytes = run.length();
    if (RUN + runBytes + 2 * STEP_BYTES < block.length()) {
      resize(storage, runBytes);
    }
  }

  /** Fills the empty leaf with as many entries of a sorted batch as fit, and says how many. */
  int fill(Storage storage, Batch batch, int from) {
    int entries = 0;
    int bytes = 0;
    for (int index = from; index < batch.size() && entries < MAX_ENTRIES; index++, entries++) {
      int more = batch.runBytes(index);
      if (Run.EMPTY_BYTES + bytes + more > MAX_RUN_BYTES) {
        break;
      }
      bytes += more;
    }
    reserve(storage, bytes);
    run.fill(batch, from, entries, bytes);
    block.putInt(MARKS_IN_USE, -1 >>> (Integer.SIZE - entries));
    return entries;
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

  private void resize(Storage storage, int runBytes) {
    storage.blocks.resize(handle, blockBytes(runBytes));
    open(storage, handle);
  }

  private static int blockBytes(int runBytes) {
    int steps = Math.ceilDiv(Blocks.OVERHEAD_BYTES + RUN + runBytes, STEP_BYTES);
    return steps * STEP_BYTES - Blocks.OVERHEAD_BYTES;
  }
}
