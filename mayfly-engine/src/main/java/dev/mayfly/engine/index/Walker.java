package dev.mayfly.engine.index;

import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;

/**
 * Walks and samples the tables of a {@link HashIndex}.
 *
 * <p>A cursor is a position in hash order, from 0 to {@link #END}. It means the same whatever shape
 * the table has, so a scan meets every entry that stays in the table exactly once. A visitor may
 * remove or replace the entry that it is given, but may not insert into that table.
 */
public final class Walker {
  public static final long END = 1L << Directory.POSITION_BITS;

  /** {@link #sample} can give this many slots more than were asked for. */
  public static final int SAMPLE_EXCESS = Segments.SLOTS;

  public static final int MAX_GATHERED = Segments.MAX_BUCKETS * Segments.SLOTS;

  private final HashIndex index;
  private final Directory directory;
  private final Segments segments;

  public Walker(HashIndex index) {
    this.index = index;
    this.directory = index.directory;
    this.segments = index.segments;
  }

  /** Where a hash lies in the order of a scan. */
  public static long positionOf(long hash) {
    return Directory.position(hash);
  }

  /**
   * Visits the entries of one bucket from {@code cursor} on, or of as many in its segment as hold
   * about {@code wanted}, and returns the next cursor.
   */
  public long scan(int table, long cursor, long wanted, Resolver resolver, IntConsumer visitor) {
    long entry = directory.entry(table, cursor);
    int segment = Directory.segmentIn(entry);
    int depth = Directory.depthIn(entry);
    int buckets = directory.buckets(table);
    int home = Directory.home(cursor, depth, buckets);
    long end = cursor;
    int homes = 0;
    long met = 0;
    do {
      int bucket = Segments.bucket(home + homes++);
      index.prefetchEntries(segment, bucket, resolver);
      met += Integer.bitCount(segments.occupied(segment, bucket));
      end = Directory.nextHome(end, depth, buckets);
    } while (met < wanted && home + homes < buckets);
    index.toucher.touch();
    int size = index.size(table);
    int outer = index.pin(table);
    try {
      visitRange(entry, buckets, cursor, end, homes, resolver, visitor);
    } finally {
      index.unpin(outer);
    }
    if (index.size(table) < size) {
      index.shrink(table, cursor, resolver);
    }
    return end;
  }

  /**
   * Visits the entries between two positions, which have so many home buckets in one segment. Only
   * where an overflow crosses an edge of the range does it take a hash to tell which belong.
   */
  private void visitRange(
      long entry,
      int buckets,
      long start,
      long end,
      int homes,
      Resolver resolver,
      IntConsumer visitor) {
    int segment = Directory.segmentIn(entry);
    int depth = Directory.depthIn(entry);
    int home = Directory.home(start, depth, buckets);
    boolean hasStrangers =
        (start > 0 && Directory.nextHome(start - 1, depth, buckets) != start)
            || segments.overflows(segment, Segments.bucket((home == 0 ? buckets : home) - 1));
    int bucket = Segments.bucket(home);
    boolean overflows = false;
    for (int step = 0; step < homes || (overflows && step < buckets); step++) {
      overflows = segments.overflows(segment, bucket);
      boolean allBelong = step < homes && !hasStrangers;
      if (step >= homes) {
        index.prefetchEntries(segment, bucket, resolver);
        index.toucher.touch();
      }
      for (int slots = segments.occupied(segment, bucket); slots != 0; slots &= slots - 1) {
        int ref = segments.ref(segment, bucket, Integer.numberOfTrailingZeros(slots));
        long position = allBelong ? start : Directory.position(resolver.hashOf(ref));
        if (position >= start && position < end) {
          visitor.accept(ref);
        }
      }
      hasStrangers &= overflows;
      bucket = Segments.next(bucket, buckets);
    }
  }

  /**
   * Visits the whole segment at {@code cursor}, and returns the next cursor. It is faster than
   * {@link #scan}, but repeats entries if the table shrinks between calls. It never reshapes.
   */
  public long sweep(int table, long cursor, Resolver resolver, IntConsumer visitor) {
    int outer = index.pin(table);
    try {
      index.visitSegment(
          table, Directory.segmentIn(directory.entry(table, cursor)), resolver, visitor);
    } finally {
      index.unpin(outer);
    }
    return index.endOfSegment(table, cursor);
  }

  /**
   * Copies the references of the segment at {@code cursor} into an array of at least {@link
   * #MAX_GATHERED}, and says how many there are.
   */
  public int gather(int table, long cursor, int[] refs) {
    int segment = Directory.segmentIn(directory.entry(table, cursor));
    int buckets = directory.buckets(table);
    int count = 0;
    for (int number = 0; number < buckets; number++) {
      for (int slot = 0; slot < Segments.SLOTS; slot++) {
        int ref = segments.ref(segment, Segments.bucket(number), slot);
        refs[count] = ref;
        count += (ref | -ref) >>> 31; // 1 unless the slot is empty, with no branch to mispredict
      }
    }
    return count;
  }

  /** Brings what the first references of an array stand for into the cache. */
  public void prefetch(int[] refs, int count, Resolver resolver) {
    for (int i = 0; i < count; i++) {
      resolver.prefetch(refs[i], index.toucher);
    }
    index.toucher.touch();
  }

  /** The cursor of the segment after that at {@code cursor}. */
  public long nextSegment(int table, long cursor) {
    return index.endOfSegment(table, cursor);
  }

  /** Visits every entry once. */
  public void forEach(int table, Resolver resolver, IntConsumer visitor) {
    long cursor = 0;
    while (cursor < END) {
      cursor = sweep(table, cursor, resolver, visitor);
    }
  }

  /** A uniformly chosen slot in use. The table must not be empty. */
  public long randomSlot(int table, RandomGenerator random) {
    int buckets = directory.buckets(table);
    while (true) {
      int segment = randomSegment(table, random);
      int place = random.nextInt(buckets * Segments.SLOTS);
      long slot =
          Segments.slot(segment, Segments.bucket(place / Segments.SLOTS), place % Segments.SLOTS);
      if (index.ref(slot) != 0) {
        return slot;
      }
    }
  }

  /**
   * Appends about {@code wanted} slots to {@code slots}, from neighbouring buckets at a random
   * place, and returns the new count. With {@code timedOnly}, only buckets that may hold something
   * with a due time are taken, however few they are.
   */
  public int sample(
      int table, RandomGenerator random, boolean timedOnly, int wanted, long[] slots, int count) {
    if (timedOnly && index.earliestDue(table) == HashIndex.NEVER) {
      return count;
    }
    int segment = randomSegment(table, random);
    if (timedOnly && segments.segmentBound(segment) == HashIndex.NEVER) {
      long position =
          index.deadlines.descend(directory.tree(table), HashIndex.NEVER - 1, random.nextLong());
      segment = Directory.segmentIn(directory.entry(table, position));
    }
    int buckets = directory.buckets(table);
    int bucket = Segments.bucket(random.nextInt(buckets));
    int filled = count;
    for (int i = 0; i < buckets && filled - count < wanted; i++) {
      if (!timedOnly || segments.bound(segment, bucket) != HashIndex.NEVER) {
        for (int used = segments.occupied(segment, bucket); used != 0; used &= used - 1) {
          slots[filled++] = Segments.slot(segment, bucket, Integer.numberOfTrailingZeros(used));
        }
      }
      bucket = Segments.next(bucket, buckets);
    }
    return filled;
  }

  /** A segment that fills several entries of the directory counts only at its first. */
  private int randomSegment(int table, RandomGenerator random) {
    int depth = directory.depth(table);
    while (true) {
      int prefix = (int) random.nextLong() & ((1 << depth) - 1);
      long entry = directory.entry(table, Directory.start(prefix, depth));
      if ((prefix & ((1 << (depth - Directory.depthIn(entry))) - 1)) == 0) {
        return Directory.segmentIn(entry);
      }
    }
  }
}
