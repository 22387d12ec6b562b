package dev.mayfly.engine.list;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.record.Storage;

/**
 * A reusable view of a large list: a {@link NodeRing} of blocks that each hold a {@link Run}. No
 * node is empty. Nodes grow with the list, from 512 bytes to 4 KB, so that the room at its two ends
 * stays a small part of it.
 */
final class LargeList {
  private static final int MIN_SLOT_BYTES = 512;

  final NodeRing ring;
  private final Run run = new Run();
  private final Run sibling = new Run();
  private Storage storage;

  LargeList(Storage storage) {
    this.storage = storage;
    this.ring = new NodeRing(storage);
  }

  LargeList open(Storage storage, int head) {
    this.storage = storage;
    ring.open(storage, head);
    return this;
  }

  /** Opens a new, empty list and returns its head. */
  int create(Storage storage) {
    this.storage = storage;
    long before = storage.blocks.allocatedBytes();
    int head = ring.create(storage);
    ring.charge(before);
    return head;
  }

  /** The run of a node, in a view that the next call reuses. */
  Run run(int rank) {
    return view(ring.node(rank), run);
  }

  /** Appends a node with a copy of a run, whose ropes lie in {@code from}. */
  void appendCopy(Run source, Storage from) {
    long before = storage.blocks.allocatedBytes();
    int node = storage.blocks.allocate(source.usedBytes());
    view(node, run).copyFrom(source);
    run.copyRopes(from.ropes, storage.ropes);
    ring.insert(ring.nodes(), node, ring.size());
    ring.addToSize(source.count());
    ring.charge(before);
  }

  void push(End side, Slice element) {
    long before = storage.blocks.allocatedBytes();
    int bytes = Run.bytesFor(element);
    if (ring.nodes() == 0 || run(outermost(side)).room(side) < bytes) {
      makeRoom(side, bytes);
    }
    run.push(side, element, storage.ropes);
    ring.resized(outermost(side), 1);
    ring.charge(before);
  }

  /** Adds an element before the one at {@code index}. */
  void insert(long index, Slice element) {
    long before = storage.blocks.allocatedBytes();
    int bytes = Run.bytesFor(element);
    int rank = ring.rankOf(index);
    if (run(rank).usedBytes() + bytes > Blocks.MAX_BYTES) {
      split(rank);
      rank = ring.rankOf(index);
    }
    if (run(rank).room(End.RIGHT) < bytes) {
      resize(ring.node(rank), Math.max(run.capacity(), run.usedBytes() + bytes));
    }
    run.insert((int) (index - ring.firstIndex(rank)), element, storage.ropes);
    ring.resized(rank, 1);
    ring.charge(before);
  }

  /** Replaces an element if its node has room for the new one, and says whether it had. */
  boolean replaceInNode(long index, Slice element) {
    int rank = ring.rankOf(index);
    int inNode = (int) (index - ring.firstIndex(rank));
    int offset = run(rank).offsetOf(inNode);
    int after = run.next(offset);
    int bytes = Run.bytesFor(element);
    if (run.usedBytes() - (after - offset) + bytes > run.capacity()) {
      return false;
    }
    long before = storage.blocks.allocatedBytes();
    run.replace(offset, element, storage.ropes);
    ring.charge(before);
    return true;
  }

  void removeAt(long index) {
    long before = storage.blocks.allocatedBytes();
    int rank = ring.rankOf(index);
    int offset = run(rank).offsetOf((int) (index - ring.firstIndex(rank)));
    run.cut(offset, run.next(offset), 1, storage.ropes);
    lost(rank, 1);
    ring.charge(before);
  }

  /** Removes {@code count} elements, which the list must have, from one side. */
  void drop(End side, long count) {
    long before = storage.blocks.allocatedBytes();
    for (long left = count; left > 0; ) {
      int rank = outermost(side);
      int taken = (int) Math.min(left, run(rank).count());
      run.drop(side, taken, storage.ropes);
      lost(rank, taken);
      left -= taken;
    }
    ring.charge(before);
  }

  /** Removes up to {@code limit} elements that equal {@code wanted}, and says how many. */
  long removeEqual(Slice wanted, long limit, End from) {
    long before = storage.blocks.allocatedBytes();
    int inwards = from == End.LEFT ? 1 : -1;
    int rank = outermost(from) - inwards;
    long edge = 0;
    long removed = 0;
    for (int left = ring.nodes(); left > 0 && removed < limit; left--) {
      rank += inwards;
      int held = run(rank).count();
      edge = ring.position(rank) + (from == End.LEFT ? held : 0);
      removed += run.removeEqual(wanted, limit - removed, from, storage.ropes);
      if (run.count() != held && run.usedBytes() < run.capacity() / 2) {
        resize(ring.node(rank), run.usedBytes());
      }
    }
    if (removed > 0) {
      closeRanks(from, rank, edge);
      ring.addToSize(-removed);
    }
    ring.charge(before);
    return removed;
  }

  /**
   * Renumbers the nodes from {@code innermost}, whose inner edge lies at a position, out to one
   * side, and frees the empty ones.
   */
  private void closeRanks(End side, int innermost, long innerEdge) {
    int outwards = side == End.LEFT ? -1 : 1;
    int beyond = outermost(side) + outwards;
    int target = innermost;
    long edge = innerEdge;
    for (int rank = innermost; rank != beyond; rank += outwards) {
      int node = ring.node(rank);
      int count = view(node, run).count();
      if (count == 0) {
        storage.blocks.free(node);
      } else {
        ring.put(target, node, side == End.LEFT ? edge - count : edge);
        edge += (long) outwards * count;
        target += outwards;
      }
    }
    ring.drop(side, Math.abs(beyond - target));
  }

  /** Notes that the node in view has lost elements. */
  private void lost(int rank, int count) {
    ring.resized(rank, -count);
    if (run.count() == 0) {
      storage.blocks.free(ring.node(rank));
      ring.remove(rank);
    }
  }

  /** Leaves the view on an outermost node that has room on that side. */
  private void makeRoom(End side, int bytes) {
    long slot = Math.max(MIN_SLOT_BYTES, Long.highestOneBit(ring.footprint() / 4 + 2L * bytes));
    int capacity = (int) Math.min(Blocks.MAX_BYTES, slot - Blocks.OVERHEAD_BYTES);
    capacity = Math.max(capacity, Run.HEADER_BYTES + bytes);
    if (ring.nodes() > 0 && run.usedBytes() + bytes <= capacity * 3 / 4) {
      resize(ring.node(outermost(side)), capacity);
      run.gatherRoom(side);
      return;
    }
    if (ring.nodes() > 0 && run.usedBytes() < run.capacity() * 7 / 8) {
      resize(ring.node(outermost(side)), run.usedBytes());
    }
    int node = storage.blocks.allocate(capacity);
    ring.insert(side == End.LEFT ? 0 : ring.nodes(), node, side == End.LEFT ? 0 : ring.size());
    view(node, run).clear(side);
  }

  private void split(int rank) {
    int node = storage.blocks.allocate(Blocks.MAX_BYTES);
    run(rank).splitInto(view(node, sibling));
    ring.insert(rank + 1, node, ring.firstIndex(rank) + run.count());
  }

  /** Resizes the node that is in view, leaving all its room on the right. */
  private void resize(int node, int capacity) {
    run.gatherRoom(End.RIGHT);
    storage.blocks.resize(node, capacity);
    view(node, run);
  }

  int outermost(End side) {
    return side == End.LEFT ? 0 : ring.nodes() - 1;
  }

  private Run view(int node, Run view) {
    return view.over(storage.blocks, node);
  }
}
