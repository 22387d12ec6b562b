package dev.mayfly.engine.index;

import static dev.mayfly.engine.index.HashIndex.NEVER;
import static dev.mayfly.engine.index.Segments.MAX_BUCKETS;
import static dev.mayfly.engine.index.Segments.SLOTS;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Toucher;

/**
 * Grows and shrinks tables, one segment at a time: a table's only segment doubles or halves, and
 * full-size segments split and merge. No step handles more than 700 entries.
 */
final class Reshaper {
  private static final int FULL_SEGMENT = MAX_BUCKETS * SLOTS;

  /** Lower at small depths, where one segment spans much of the uneven curve of positions. */
  private static final int[] MAX_LOAD_PERCENT = {68, 75, 81, 85, 88};

  private static final int MERGE_AT = FULL_SEGMENT / 3;

  private final Blocks blocks;
  private final Directory directory;
  private final Segments segments;
  private final DeadlineTree deadlines;
  private final Toucher toucher;
  private final int[] refs = new int[FULL_SEGMENT];
  private int gathered;

  Reshaper(
      Blocks blocks,
      Directory directory,
      Segments segments,
      DeadlineTree deadlines,
      Toucher toucher) {
    this.blocks = blocks;
    this.directory = directory;
    this.segments = segments;
    this.deadlines = deadlines;
    this.toucher = toucher;
  }

  static boolean isFull(int count, int depth, int buckets) {
    return count * 100
        >= buckets * SLOTS * MAX_LOAD_PERCENT[Math.min(depth, MAX_LOAD_PERCENT.length - 1)];
  }

  /** Whether {@link #shrink} is worth trying on a segment. */
  static boolean isSparse(int count, int buckets) {
    return count * 6 < buckets * SLOTS && buckets > 1;
  }

  void grow(int table, long position, Resolver resolver) {
    int buckets = directory.buckets(table);
    if (buckets < MAX_BUCKETS) {
      resizeOnlySegment(table, 2 * buckets + 1, resolver);
    } else {
      split(table, position, resolver);
    }
  }

  /** Takes one step, and says whether there was one to take. */
  boolean shrink(int table, long position, Resolver resolver) {
    long entry = directory.entry(table, position);
    int buckets = directory.buckets(table);
    if (!isSparse(segments.count(Directory.segmentIn(entry)), buckets)) {
      return false;
    }
    if (Directory.depthIn(entry) > 0) {
      return merge(table, position, resolver);
    }
    resizeOnlySegment(table, buckets / 2, resolver);
    return true;
  }

  private void resizeOnlySegment(int table, int buckets, Resolver resolver) {
    int old = Directory.segmentIn(directory.entry(table, 0));
    int segment = blocks.allocate(Segments.bytesFor(buckets));
    gathered = 0;
    gather(old, directory.buckets(table), resolver);
    blocks.free(old);
    directory.setBuckets(table, buckets);
    install(table, 0, 0, segment);
    scatter(table, resolver);
    publishBound(table, 0, 0, segment);
  }

  private void split(int table, long position, Resolver resolver) {
    long entry = directory.entry(table, position);
    int low = Directory.segmentIn(entry);
    int depth = Directory.depthIn(entry) + 1;
    if (depth > Directory.MAX_DEPTH) {
      throw new IllegalStateException("Too many keys share one hash");
    }
    int high = blocks.allocate(Segments.bytesFor(MAX_BUCKETS));
    if (depth > directory.depth(table)) {
      deadlines.setDepth(directory.tree(table), depth);
      directory.deepen(table);
    }
    if (depth == directory.depth(table)) {
      directory.countDeepest(table, 2);
    }
    gathered = 0;
    gather(low, MAX_BUCKETS, resolver);
    int prefix = Directory.prefix(position, depth) & ~1;
    install(table, prefix, depth, low);
    install(table, prefix + 1, depth, high);
    scatter(table, resolver);
    publishBound(table, prefix, depth, low);
    publishBound(table, prefix + 1, depth, high);
  }

  private boolean merge(int table, long position, Resolver resolver) {
    long entry = directory.entry(table, position);
    int segment = Directory.segmentIn(entry);
    int depth = Directory.depthIn(entry);
    int prefix = Directory.prefix(position, depth);
    long buddyEntry = directory.entry(table, Directory.start(prefix ^ 1, depth));
    int buddy = Directory.segmentIn(buddyEntry);
    int count = segments.count(segment);
    // An empty segment joins its buddy even above the usual limit, if that leaves room to grow.
    int limit = count == 0 ? FULL_SEGMENT / 2 : MERGE_AT;
    if (Directory.depthIn(buddyEntry) != depth || count + segments.count(buddy) > limit) {
      return false;
    }
    gathered = 0;
    gather(segment, MAX_BUCKETS, resolver);
    gather(buddy, MAX_BUCKETS, resolver);
    blocks.free(buddy);
    int tree = directory.tree(table);
    deadlines.set(tree, DeadlineTree.node(prefix, depth), NEVER);
    deadlines.set(tree, DeadlineTree.node(prefix ^ 1, depth), NEVER);
    install(table, prefix >> 1, depth - 1, segment);
    if (depth == directory.depth(table) && directory.countDeepest(table, -2) == 0) {
      directory.halve(table);
      deadlines.setDepth(tree, depth - 1);
    }
    scatter(table, resolver);
    publishBound(table, prefix >> 1, depth - 1, segment);
    return true;
  }

  private void install(int table, int prefix, int depth, int segment) {
    segments.reset(segment, directory.buckets(table));
    directory.assign(table, prefix, depth, segment);
  }

  private void publishBound(int table, int prefix, int depth, int segment) {
    deadlines.set(
        directory.tree(table), DeadlineTree.node(prefix, depth), segments.segmentBound(segment));
  }

  private void gather(int segment, int buckets, Resolver resolver) {
    for (int number = 0; number < buckets && segments.count(segment) > 0; number++) {
      int bucket = Segments.bucket(number);
      for (int slots = segments.occupied(segment, bucket); slots != 0; slots &= slots - 1) {
        int ref = segments.ref(segment, bucket, Integer.numberOfTrailingZeros(slots));
        refs[gathered++] = ref;
        resolver.prefetch(ref, toucher);
      }
    }
    toucher.touch();
  }

  private void scatter(int table, Resolver resolver) {
    int buckets = directory.buckets(table);
    for (int i = 0; i < gathered; i++) {
      long hash = resolver.hashOf(refs[i]);
      long position = Directory.position(hash);
      long entry = directory.entry(table, position);
      int home = Segments.bucket(Directory.home(position, Directory.depthIn(entry), buckets));
      long slot =
          segments.place(Directory.segmentIn(entry), home, buckets, Directory.tag(hash), refs[i]);
      segments.lowerBounds(slot, resolver.dueOf(refs[i]));
    }
  }
}
