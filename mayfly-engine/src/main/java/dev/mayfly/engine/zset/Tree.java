package dev.mayfly.engine.zset;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Storage;
import org.jspecify.annotations.Nullable;

/**
 * A reusable handle on a large set: a B+ tree whose {@link Branches} count the entries below them,
 * and a {@link MemberIndex} that points into its {@link Leaf leaves}. A member is stored once. Its
 * score costs one lookup and its rank a climb from there, with no comparisons. No change moves more
 * than a leaf, a branch on each level and one segment of the index.
 *
 * <pre>
 * head:  | root (4) | index table (4) | size (4) | bytes taken (8) |
 * </pre>
 *
 * Only an empty set has an empty leaf.
 */
final class Tree {
  private static final int ROOT = 0;
  private static final int TABLE = 4;
  private static final int SIZE = 8;
  private static final int FOOTPRINT = 12;
  private static final int HEAD_BYTES = FOOTPRINT + Long.BYTES;

  private static final int SPARSE_ENTRIES = Leaf.MAX_ENTRIES / 4;
  private static final int MAX_MERGED_ENTRIES = Leaf.MAX_ENTRIES * 3 / 4;
  private static final int MAX_MERGED_BYTES = Leaf.MAX_RUN_BYTES * 3 / 4;

  /** Below this size a set that is in use stays in the processor's cache. */
  private static final int COLD_SIZE = 32_768;

  private static final int SEGMENTS_FREED_PER_STEP = 8;
  private static final int LEAVES_FREED_PER_STEP = 64;

  private final Leaf cursor;
  private final Leaf other = new Leaf();
  private final Bound place = new Bound();
  private final Toucher toucher = new Toucher();
  private final MemberIndex members;
  private @Nullable Storage storage;
  private int head;
  private boolean cold;

  /** Searches leave {@code cursor} on what they find; changes leave it anywhere. */
  Tree(Leaf cursor) {
    this.cursor = cursor;
    this.members = new MemberIndex(cursor, toucher);
  }

  /** Opens a new, empty tree with no index yet. */
  Tree create(Storage storage) {
    Blocks blocks = storage.blocks;
    long before = blocks.allocatedBytes();
    int head = blocks.allocate(HEAD_BYTES);
    int leaf = other.create(storage, Run.EMPTY_BYTES).handle;
    blocks.putInt(head, ROOT, Branches.createRoot(blocks, 1, leaf, 0));
    blocks.putInt(head, TABLE, 0);
    blocks.putInt(head, SIZE, 0);
    blocks.putLong(head, FOOTPRINT, blocks.allocatedBytes() - before);
    return open(storage, head);
  }

  static long footprint(Storage storage, int head) {
    return storage.blocks.getLong(head, FOOTPRINT);
  }

  static int table(Storage storage, int head) {
    return storage.blocks.getInt(head, TABLE);
  }

  static int root(Blocks blocks, int head) {
    return blocks.getInt(head, ROOT);
  }

  Tree open(Storage storage, int head) {
    this.storage = storage;
    this.head = head;
    this.cold = size() >= COLD_SIZE;
    members.open(storage, table(storage, head), cold);
    return this;
  }

  /** Indexes the members, with room for so many, unless that has been done. */
  Tree ensureIndex(int expectedMembers) {
    if (table(storage(), head) != 0) {
      return this;
    }
    long before = blocks().allocatedBytes();
    blocks().putInt(head, TABLE, storage().index.create(expectedMembers, members));
    open(storage(), head);
    for (int rank = 0; rank < size(); rank += cursor.run.count()) {
      seek(rank);
      members.addAll(cursor);
    }
    settle(before);
    return this;
  }

  int head() {
    return head;
  }

  int size() {
    return blocks().getInt(head, SIZE);
  }

  boolean find(Slice member) {
    return members.find(member);
  }

  int rank() {
    return Branches.entriesBefore(blocks(), cursor.handle) + cursor.position;
  }

  void seek(int rank) {
    Blocks blocks = blocks();
    int node = root();
    int rest = rank;
    for (int level = Branches.level(blocks, node); level > 0; level--) {
      int index = 0;
      for (int size; rest >= (size = Branches.size(blocks, node, index)); index++) {
        rest -= size;
      }
      node = Branches.child(blocks, node, index);
    }
    enter(node).position = rest;
  }

  /** Goes from the cursor's leaf to the next (1) or previous (-1), whose near end has this rank. */
  void cross(int direction, int rank) {
    Blocks blocks = blocks();
    int branch = Branches.parent(blocks, cursor.handle);
    int index = Branches.indexInParent(blocks, cursor.handle) + direction;
    if (index < 0 || index == Branches.count(blocks, branch)) {
      seek(rank);
    } else {
      enter(Branches.child(blocks, branch, index));
      cursor.position = direction > 0 ? 0 : cursor.run.count() - 1;
    }
  }

  /** Goes to the first entry after {@code bound}, or to the end of the leaf before that entry. */
  void seek(Bound bound) {
    Blocks blocks = blocks();
    int node = root();
    for (int level = Branches.level(blocks, node); level > 0; level--) {
      if (cold && level == 1) {
        Branches.prefetch(blocks, node, toucher);
        toucher.touch();
      }
      int index = Branches.lastBelow(blocks, node, bound.score());
      int last = Branches.count(blocks, node) - 1;
      if (index < last && !(Branches.floor(blocks, node, index + 1) > bound.score())) {
        index = breakTie(node, level, index, last, bound);
      }
      node = Branches.child(blocks, node, index);
    }
    cursor.position = enter(node).run.countBefore(bound);
  }

  /** See {@link MemberIndex#startScan}. */
  long startScan(long position, long wanted) {
    return members.startScan(position, wanted);
  }

  boolean nextScanned() {
    return members.nextScanned();
  }

  void insert(Slice member, double score) {
    long before = blocks().allocatedBytes();
    members.add(member, addEntry(member, score));
    if (size() == COLD_SIZE) {
      open(storage(), head);
    }
    settle(before);
  }

  /** Adds a sorted batch to a tree that has no index yet. What follows its end fills new leaves. */
  void insertAll(Batch batch) {
    assert table(storage(), head) == 0;
    long before = blocks().allocatedBytes();
    int inner = countInside(batch);
    for (int index = 0; index < inner; index++) {
      addEntry(batch.member(index), batch.score(index));
    }
    cursor.open(storage(), Branches.lastLeaf(blocks(), root()));
    for (int index = inner, entries; index < batch.size(); index += entries) {
      if (size() > 0) {
        int last = cursor.handle;
        cursor.create(storage(), Run.EMPTY_BYTES);
        Branches.addSibling(blocks(), last, cursor.handle, 0, batch.score(index));
        settleRoot();
      }
      entries = cursor.fill(storage(), batch, index);
      recount(entries);
    }
    open(storage(), head);
    settle(before);
  }

  /** Moves the member just found to the place of its new score. */
  void moveFound(Slice member, double score) {
    long before = blocks().allocatedBytes();
    members.suspendFound();
    removeEntries(1);
    members.redirectFound(addEntry(member, score));
    settle(before);
  }

  void removeFound(Slice member) {
    long before = blocks().allocatedBytes();
    members.removeFound(member);
    removeEntries(1);
    settle(before);
  }

  void removeRange(int rank, int entries) {
    for (int left = entries, step; left > 0; left -= step) {
      long before = blocks().allocatedBytes();
      seek(rank);
      step = Math.min(left, cursor.run.count() - cursor.position);
      members.remove(cursor, cursor.position, step);
      removeEntries(step);
      settle(before);
    }
  }

  /** Takes a step of freeing, first the index and then the leaves, and says whether all is gone. */
  boolean freeSome() {
    Blocks blocks = blocks();
    for (int step = 0; table(storage(), head) != 0; step++) {
      if (step == SEGMENTS_FREED_PER_STEP) {
        return false;
      } else if (members.dismantle()) {
        blocks.putInt(head, TABLE, 0);
      }
    }
    int root = root();
    for (int i = 0; i < LEAVES_FREED_PER_STEP && Branches.count(blocks, root) > 0; i++) {
      int leaf = Branches.lastLeaf(blocks, root); // its going moves no other
      cursor.open(storage(), leaf).run.remove(0, cursor.run.count());
      Branches.drop(blocks, Branches.parent(blocks, leaf), Branches.indexInParent(blocks, leaf));
    }
    if (Branches.count(blocks, root) > 0) {
      return false;
    }
    blocks.free(root);
    blocks.free(head);
    return true;
  }

  private Leaf enter(int leaf) {
    if (cold) { // a search would wait for its cache misses one by one
      Leaf.prefetchRest(blocks(), leaf, toucher);
      toucher.touch();
    }
    return cursor.open(storage(), leaf);
  }

  /** The last of these children that starts before a bound, where scores alone cannot tell. */
  private int breakTie(int branch, int level, int first, int last, Bound bound) {
    if (cold && level <= Branches.HIGHEST_COLD_LEVEL) {
      prefetchTied(branch, level, first, last, bound);
    }
    int low = first;
    for (int high = last; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (startsBefore(branch, level, middle, bound)) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Reading the first members of all these children at once takes less than of a few in turn. */
  private void prefetchTied(int branch, int level, int first, int last, Bound bound) {
    Blocks blocks = blocks();
    for (int i = first + 1;
        i <= last && bound.needsMemberAt(Branches.floor(blocks, branch, i));
        i++) {
      Leaf.prefetchHead(blocks, Branches.firstLeaf(blocks, branch, level, i), toucher);
    }
    toucher.touch();
  }

  private boolean startsBefore(int branch, int level, int index, Bound bound) {
    double floor = Branches.floor(blocks(), branch, index);
    if (!bound.needsMemberAt(floor)) {
      return bound.followsScore(floor);
    }
    int leaf = Branches.firstLeaf(blocks(), branch, level, index);
    return bound.follows(other.open(storage(), leaf).run, 0);
  }

  /** How many entries of a sorted batch come before the tree's last. */
  private int countInside(Batch batch) {
    Run last = cursor.open(storage(), Branches.lastLeaf(blocks(), root())).run;
    int low = 0;
    for (int high = size() == 0 ? 0 : batch.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      place.set(batch.score(middle), batch.member(middle), false);
      if (place.follows(last, last.count() - 1)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Returns the entry's reference. */
  private int addEntry(Slice member, double score) {
    int bytes = Run.bytesFor(member, score);
    place.set(score, member, false);
    while (true) {
      seek(place);
      if (cursor.hasRoomFor(bytes)) {
        break;
      }
      split();
    }
    cursor.reserve(storage(), bytes);
    int mark = cursor.takeMark();
    cursor.run.insert(cursor.position, mark, member, score);
    recount(1);
    return cursor.refOfMark(mark);
  }

  private void removeEntries(int entries) {
    cursor.releaseMarks(cursor.position, entries);
    cursor.run.remove(cursor.position, entries);
    cursor.trim(storage());
    recount(-entries);
    if (cursor.run.count() < SPARSE_ENTRIES && size() > 0) {
      dissolveIfPossible();
    }
  }

  /** Sets that grow at their end, as timelines do, keep full leaves and move almost nothing. */
  private void split() {
    int count = cursor.run.count();
    boolean appends = cursor.position == count && rank() == size();
    int moved = appends ? 1 : count / 2;
    other.create(storage(), appends ? cursor.run.length() : cursor.run.length() / 2);
    transfer(count - moved, moved, 0);
    cursor.trim(storage());
    Branches.addSibling(blocks(), cursor.handle, other.handle, moved, other.run.score(0));
    settleRoot();
  }

  private void dissolveIfPossible() {
    Blocks blocks = blocks();
    int count = cursor.run.count();
    int branch = Branches.parent(blocks, cursor.handle);
    int index = Branches.indexInParent(blocks, cursor.handle);
    int heir = Branches.neighbour(blocks, branch, index);
    if (count == 0) {
      Branches.drop(blocks, branch, index);
    } else if (heir >= 0 && count + Branches.size(blocks, branch, heir) <= MAX_MERGED_ENTRIES) {
      other.open(storage(), Branches.child(blocks, branch, heir));
      if (cursor.run.length() + other.run.length() <= MAX_MERGED_BYTES) {
        transfer(0, count, heir < index ? other.run.count() : 0);
        Branches.bequeath(blocks, branch, index, heir);
      }
    }
    settleRoot();
  }

  /** Moves entries from the cursor's leaf to a position in the other. */
  private void transfer(int from, int entries, int to) {
    members.departing(cursor, from, entries);
    cursor.releaseMarks(from, entries);
    other.reserve(storage(), cursor.run.bytesOf(from, entries));
    other.run.take(to, cursor.run, from, entries);
    for (int position = to; position < to + entries; position++) {
      other.run.setMark(position, other.takeMark());
    }
    members.arrived(other, to, entries);
  }

  private void recount(int change) {
    Branches.recount(blocks(), cursor.handle, change);
    blocks().putInt(head, SIZE, size() + change);
  }

  private void settle(long allocatedBefore) {
    long taken = blocks().allocatedBytes() - allocatedBefore;
    if (taken != 0) {
      blocks().putLong(head, FOOTPRINT, footprint(storage(), head) + taken);
    }
  }

  private void settleRoot() {
    blocks().putInt(head, ROOT, Branches.settleRoot(blocks(), root()));
  }

  private int root() {
    return root(blocks(), head);
  }

  private Blocks blocks() {
    return storage().blocks;
  }

  private Storage storage() {
    return requireNonNull(storage);
  }
}
