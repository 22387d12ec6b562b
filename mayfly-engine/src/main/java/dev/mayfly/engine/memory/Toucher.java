package dev.mayfly.engine.memory;

/**
 * Brings memory into the processor's cache ahead of its use. Java has no prefetch instruction, but
 * independent loads in a tight loop overlap, so many misses cost little more than one.
 *
 * <p>One thread owns a toucher. It needs no lock: a stale reference leads to other mapped memory,
 * or to an exception for an index out of bounds.
 */
public final class Toucher {
  private static final int LINE_BYTES = 64;
  private static final int MAX_RECORD_LINES = 16;

  private final long[] queue = new long[256];
  private int queued;
  private int sink;

  /** Queues the line at {@code offset} in a block. */
  public void addBlock(Blocks blocks, int handle, int offset) {
    add(blocks.at(handle, offset, 1));
  }

  /** Queues the first line of a slot. */
  public void addHeader(Slabs slabs, int ref) {
    add(slabs.table.address(ref));
  }

  /** Queues a slot, or the first kilobyte of a larger one. */
  public void addSlot(Slabs slabs, int ref) {
    long start = slabs.table.address(ref);
    long last = start + Math.min(slabs.slotBytes(ref), MAX_RECORD_LINES * LINE_BYTES) - 1;
    // Counting from the start, not by lines, gives slots of one size the same branches.
    for (long at = start; at < last; at += LINE_BYTES) {
      add(at);
    }
    add(last);
  }

  /** Reads all that is queued. */
  public void touch() {
    int sum = sink;
    for (int i = 0; i < queued; i++) {
      sum += Memory.getByte(queue[i]);
    }
    sink = sum; // the JIT would drop loads whose result nobody keeps
    queued = 0;
  }

  private void add(long address) {
    if (queued == queue.length) {
      touch();
    }
    queue[queued++] = address;
  }
}
