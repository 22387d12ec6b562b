package dev.mayfly.engine.index;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.memory.Toucher;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;

/**
 * Off-heap hash tables of non-zero 32-bit references, which also know what is due when. One
 * instance serves all tables of a shard, under its lock; a table is named by a handle.
 *
 * <p>This is extendible hashing: a {@link Directory} leads to a segment, and the {@link Segments
 * segment} to a bucket. A lookup reads one cache line of the index, an entry costs about 9 bytes,
 * and no insertion moves more than one segment. Entries lie in the order of their hashes, which
 * gives {@link Walker} a cursor that survives any resizing. Bounds on due times, in the buckets and
 * in a {@link DeadlineTree}, let {@link Reaper} find what is due without a search.
 *
 * <p>A slot stays valid while {@link #shape} is unchanged. Slot 0 means "not found".
 */
public final class HashIndex {
  public static final long NEVER = Long.MAX_VALUE;

  private static final int OVERFLOW_LOOKAHEAD = 2;

  final Directory directory;
  final Segments segments;
  final DeadlineTree deadlines;
  final Toucher toucher = new Toucher();
  private final Blocks blocks;
  private final Ropes ropes;
  private final Reshaper reshaper;

  /** It starts anywhere, so that a stamp of one index means nothing to another. */
  private int shape = ThreadLocalRandom.current().nextInt();

  /** The table that is being walked, which must not shrink meanwhile. */
  private int pinned;

  public HashIndex(Blocks blocks, Ropes ropes) {
    this.blocks = blocks;
    this.ropes = ropes;
    directory = new Directory(blocks, ropes);
    segments = new Segments(blocks);
    deadlines = new DeadlineTree(ropes);
    reshaper = new Reshaper(blocks, directory, segments, deadlines, toucher);
  }

  public int create() {
    int segment = blocks.allocate(Segments.bytesFor(1));
    segments.reset(segment, 1);
    int table = directory.create(segment, 1, deadlines.create());
    forgetSlots(); // a search without the lock may have taken this handle for a table too early
    return table;
  }

  /**
   * A table with room for about so many entries. They are then not moved as it grows, nor crowded
   * into a few buckets if they come in the order of their hashes, as those of another table do.
   */
  public int create(int entries, Resolver resolver) {
    int table = create();
    for (long position = 0; position < Walker.END; ) {
      long end = endOfSegment(table, position);
      double share = Directory.shareBefore(end) - Directory.shareBefore(position);
      int expected = (int) Math.min(share * entries, Short.MAX_VALUE);
      int depth = Directory.depthIn(directory.entry(table, position));
      if (Reshaper.isFull(expected, depth, directory.buckets(table))) {
        reshaper.grow(table, position, resolver);
      } else {
        position = end;
      }
    }
    return table;
  }

  /** Shrinks a table that was created for far more entries than it got. */
  public void trim(int table, Resolver resolver) {
    for (long position = 0; position < Walker.END; position = endOfSegment(table, position)) {
      shrink(table, position, resolver);
    }
  }

  public int size(int table) {
    return directory.size(table);
  }

  /** A block whose first {@link Ropes#HEAD_BYTES} are the table's owner's, and start as zeros. */
  public int notes(int table) {
    return directory.tree(table);
  }

  /** Changes whenever entries of any table move to other slots. */
  public int shape() {
    return shape;
  }

  /** No entry of the table is due before this. */
  public long earliestDue(int table) {
    return deadlines.earliest(directory.tree(table));
  }

  /** The slot whose reference matches {@code key}, which is the last that the resolver saw. */
  public long find(int table, Slice key, Resolver resolver) {
    return find(table, key, key.hint(stamp(table, version())), resolver);
  }

  /** The same, trying first a slot that was found in this table at this {@link #version}, or 0. */
  public long find(int table, Slice key, long hint, Resolver resolver) {
    if (hint != 0) {
      int ref = ref(hint);
      if (ref != 0 && resolver.matches(ref, key)) {
        return hint;
      }
    }
    return search(table, key, resolver);
  }

  /**
   * Changes after anything that could mislead a search without the lock. So the slot that such a
   * search found is in its table if the version, read before the search, is still the same under
   * the lock.
   */
  public int version() {
    return shape + blocks.moves();
  }

  /** What a {@link Slice#hint} is good for. */
  public static long stamp(int table, int version) {
    return (long) table << Integer.SIZE | Integer.toUnsignedLong(version);
  }

  private long search(int table, Slice key, Resolver resolver) {
    long hash = key.hash();
    long home = home(table, hash);
    int segment = Segments.segmentOf(home);
    int bucket = Segments.bucketOf(home);
    do {
      for (int hits = segments.withTag(segment, bucket, Directory.tag(hash));
          hits != 0;
          hits &= hits - 1) {
        int number = Integer.numberOfTrailingZeros(hits);
        if (resolver.matches(segments.ref(segment, bucket, number), key)) {
          return Segments.slot(segment, bucket, number);
        }
      }
      bucket = nextToSearch(table, home, bucket);
    } while (bucket != 0);
    return 0;
  }

  /** The slot that holds {@code ref} under {@code hash}. */
  public long slotOf(int table, long hash, int ref) {
    long home = home(table, hash);
    int segment = Segments.segmentOf(home);
    for (int bucket = Segments.bucketOf(home);
        bucket != 0;
        bucket = nextToSearch(table, home, bucket)) {
      for (int hits = segments.withTag(segment, bucket, Directory.tag(hash));
          hits != 0;
          hits &= hits - 1) {
        int number = Integer.numberOfTrailingZeros(hits);
        if (segments.ref(segment, bucket, number) == ref) {
          return Segments.slot(segment, bucket, number);
        }
      }
    }
    return 0;
  }

  /** The reference in a slot, or 0 if it has been vacated. */
  public int ref(long slot) {
    return segments.ref(Segments.segmentOf(slot), Segments.bucketOf(slot), Segments.numberOf(slot));
  }

  public void replace(long slot, int ref) {
    segments.setRef(slot, ref);
  }

  /** Adds an entry that is not in the table, and returns its slot. */
  public long insert(int table, long hash, int ref, long due, Resolver resolver) {
    assert table != pinned;
    long position = Directory.position(hash);
    while (true) {
      long entry = directory.entry(table, position);
      int segment = Directory.segmentIn(entry);
      int depth = Directory.depthIn(entry);
      int buckets = directory.buckets(table);
      if (!Reshaper.isFull(segments.count(segment), depth, buckets)) {
        int home = Segments.bucket(Directory.home(position, depth, buckets));
        long slot = segments.place(segment, home, buckets, Directory.tag(hash), ref);
        directory.addToSize(table, 1);
        lowerDue(table, slot, hash, due);
        return slot;
      }
      reshaper.grow(table, position, resolver);
      forgetSlots();
    }
  }

  public void remove(int table, long slot, long hash, Resolver resolver) {
    int buckets = directory.buckets(table);
    segments.vacate(slot, Segments.bucketOf(home(table, hash)), buckets);
    directory.addToSize(table, -1);
    if (table != pinned && Reshaper.isSparse(segments.count(Segments.segmentOf(slot)), buckets)) {
      shrink(table, Directory.position(hash), resolver);
    }
  }

  /** To be called when an entry becomes due sooner. Becoming due later needs no call. */
  public void lowerDue(int table, long slot, long hash, long due) {
    if (segments.lowerBounds(slot, due)) {
      deadlines.lower(directory.tree(table), treeNode(table, Directory.position(hash)), due);
    }
  }

  /** Whether the reaper would reach this slot by {@code due}, as it always should. */
  public boolean covers(int table, long slot, long hash, long due) {
    int segment = Segments.segmentOf(slot);
    long leaf = deadlines.bound(directory.tree(table), treeNode(table, Directory.position(hash)));
    long bucket = segments.bound(segment, Segments.bucketOf(slot));
    return earliestDue(table) <= leaf
        && leaf == segments.segmentBound(segment)
        && leaf <= bucket
        && bucket <= due;
  }

  /**
   * Frees one segment, handing its references to {@code owner}, and says whether the whole table is
   * gone. After the first call, the table is good for nothing else.
   */
  public boolean dismantle(int table, Resolver resolver, IntConsumer owner) {
    int segment = directory.popSegment(table);
    forgetSlots();
    if (segment == 0) {
      ropes.free(directory.tree(table));
      ropes.free(table);
      return true;
    }
    visitSegment(table, segment, resolver, owner);
    blocks.free(segment);
    return false;
  }

  /** To be called when remembered slots may no longer be in the tables that they were in. */
  public void forgetSlots() {
    VarHandle.releaseFence();
    shape++;
  }

  /** The memory of the table itself, without what its references stand for. */
  public long footprint(int table) {
    long bytes = ropes.footprint(table) + ropes.footprint(directory.tree(table));
    for (long position = 0; position < Walker.END; position = endOfSegment(table, position)) {
      bytes += blocks.footprint(Directory.segmentIn(directory.entry(table, position)));
    }
    return bytes;
  }

  /**
   * The first slot of the home bucket of {@code hash}. Without the lock the result may be nonsense,
   * or an exception, but only mapped memory is read.
   */
  public long home(int table, long hash) {
    long position = Directory.position(hash);
    long entry = directory.entry(table, position);
    int number = Directory.home(position, Directory.depthIn(entry), directory.buckets(table));
    return Segments.slot(Directory.segmentIn(entry), Segments.bucket(number), 0);
  }

  /**
   * Queues the bucket that {@link #home} gave, and the next. That is wanted for one entry in ten,
   * but a miss that waits alone costs more than ten that overlap. Needs no lock.
   */
  public void prefetch(int table, long home, Toucher toucher) {
    int segment = Segments.segmentOf(home);
    int bucket = Segments.bucketOf(home);
    toucher.addBlock(blocks, segment, bucket);
    toucher.addBlock(blocks, segment, Segments.next(bucket, directory.buckets(table)));
  }

  /** The likely slot of {@code hash}, in its home or just after, or 0. Needs no lock. */
  public long likelySlot(int table, long home, long hash) {
    int segment = Segments.segmentOf(home);
    int bucket = Segments.bucketOf(home);
    int hits = segments.withTag(segment, bucket, Directory.tag(hash));
    for (int i = 0;
        hits == 0 && i < OVERFLOW_LOOKAHEAD && segments.overflows(segment, bucket);
        i++) {
      bucket = Segments.next(bucket, directory.buckets(table));
      hits = segments.withTag(segment, bucket, Directory.tag(hash));
    }
    return hits == 0 ? 0 : Segments.slot(segment, bucket, Integer.numberOfTrailingZeros(hits));
  }

  int treeNode(int table, long position) {
    int depth = Directory.depthIn(directory.entry(table, position));
    return DeadlineTree.node(Directory.prefix(position, depth), depth);
  }

  /** Queues what an insertion reads beyond the buckets: their segment's count. */
  public void prefetchForInsert(long home, Toucher toucher) {
    toucher.addBlock(blocks, Segments.segmentOf(home), 0);
  }

  long endOfSegment(int table, long position) {
    int depth = Directory.depthIn(directory.entry(table, position));
    return Directory.start(Directory.prefix(position, depth) + 1, depth);
  }

  /** The bucket after {@code bucket} that may hold entries from {@code home}, or 0. */
  int nextToSearch(int table, long home, int bucket) {
    if (!segments.overflows(Segments.segmentOf(home), bucket)) {
      return 0;
    }
    int next = Segments.next(bucket, directory.buckets(table));
    return next == Segments.bucketOf(home) ? 0 : next;
  }

  void prefetchEntries(int segment, int bucket, Resolver resolver) {
    for (int slots = segments.occupied(segment, bucket); slots != 0; slots &= slots - 1) {
      resolver.prefetch(
          segments.ref(segment, bucket, Integer.numberOfTrailingZeros(slots)), toucher);
    }
  }

  void visitSegment(int table, int segment, Resolver resolver, IntConsumer visitor) {
    int buckets = directory.buckets(table);
    for (int number = 0; number < buckets; number++) {
      prefetchEntries(segment, Segments.bucket(number), resolver);
    }
    toucher.touch();
    for (int number = 0; number < buckets; number++) {
      int bucket = Segments.bucket(number);
      for (int slots = segments.occupied(segment, bucket); slots != 0; slots &= slots - 1) {
        int ref = segments.ref(segment, bucket, Integer.numberOfTrailingZeros(slots));
        if (ref != 0) {
          visitor.accept(ref);
        }
      }
    }
  }

  /** Keeps removals from reshaping the table, and returns what to give {@link #unpin}. */
  int pin(int table) {
    int outer = pinned;
    pinned = table;
    return outer;
  }

  void unpin(int outer) {
    pinned = outer;
  }

  void shrink(int table, long position, Resolver resolver) {
    while (table != pinned && reshaper.shrink(table, position, resolver)) {
      forgetSlots();
    }
  }
}
