package dev.mayfly.engine.index;

import static dev.mayfly.engine.index.HashIndex.NEVER;
import static dev.mayfly.engine.index.Segments.GROUP_BUCKETS;

/**
 * Finds the entries of a {@link HashIndex} that are due. It descends through bounds to the buckets
 * that may hold one, and tightens those bounds on its way back, so its work follows the entries
 * that fall due and not the size of the table.
 */
public final class Reaper {
  /** Deals with an entry that is due: removes it, or makes it due later, or leaves it for now. */
  public interface Action {
    void due(int ref, long slot);
  }

  private final HashIndex index;
  private final Segments segments;

  public Reaper(HashIndex index) {
    this.index = index;
    this.segments = index.segments;
  }

  /**
   * Hands over what is due before {@code nowMillis} in the segment that has waited longest, and
   * returns how many buckets that took: 0 when nothing is due.
   */
  public int reap(int table, long nowMillis, Resolver resolver, Action action) {
    int tree = index.directory.tree(table);
    if (index.deadlines.earliest(tree) >= nowMillis) {
      return 0;
    }
    return Math.max(
        1, reapSegment(table, index.deadlines.earliestSegment(tree), nowMillis, resolver, action));
  }

  /** Makes the bounds exact in the segment of {@code hash}, which removals leave too early. */
  public void tighten(int table, long hash, Resolver resolver) {
    reapSegment(table, Directory.position(hash), NEVER, resolver, (ref, slot) -> {});
  }

  private int reapSegment(
      int table, long position, long nowMillis, Resolver resolver, Action action) {
    long entry = index.directory.entry(table, position);
    int segment = Directory.segmentIn(entry);
    int buckets = index.directory.buckets(table);
    int visited = 0;
    int outer = index.pin(table);
    try {
      for (int group = 0; group * GROUP_BUCKETS < buckets; group++) {
        if (segments.groupBound(segment, group) < nowMillis) {
          visited += reapGroup(segment, group, buckets, nowMillis, resolver, action);
        }
      }
    } finally {
      index.unpin(outer);
    }
    int node = index.treeNode(table, position);
    index.deadlines.set(index.directory.tree(table), node, segments.segmentBound(segment));
    index.shrink(table, position, resolver);
    return visited;
  }

  private int reapGroup(
      int segment, int group, int buckets, long nowMillis, Resolver resolver, Action action) {
    int first = group * GROUP_BUCKETS;
    int end = Math.min(first + GROUP_BUCKETS, buckets);
    for (int number = first; number < end; number++) {
      if (segments.bound(segment, Segments.bucket(number)) < nowMillis) {
        index.prefetchEntries(segment, Segments.bucket(number), resolver);
      }
    }
    index.toucher.touch();
    int visited = 0;
    long groupBound = NEVER;
    for (int number = first; number < end; number++) {
      int bucket = Segments.bucket(number);
      if (segments.bound(segment, bucket) < nowMillis) {
        segments.setBound(
            segment, bucket, reapBucket(segment, bucket, nowMillis, resolver, action));
        visited++;
      }
      groupBound = Math.min(groupBound, segments.bound(segment, bucket));
    }
    segments.setGroupBound(segment, group, groupBound);
    return visited;
  }

  /** Returns the earliest due time that is left in the bucket. */
  private long reapBucket(
      int segment, int bucket, long nowMillis, Resolver resolver, Action action) {
    long bound = NEVER;
    for (int slots = segments.occupied(segment, bucket); slots != 0; slots &= slots - 1) {
      int number = Integer.numberOfTrailingZeros(slots);
      int ref = segments.ref(segment, bucket, number);
      long due = resolver.dueOf(ref);
      if (due < nowMillis) {
        action.due(ref, Segments.slot(segment, bucket, number));
        ref = segments.ref(segment, bucket, number);
        due = ref == 0 ? NEVER : resolver.dueOf(ref);
      }
      bound = Math.min(bound, due);
    }
    return bound;
  }
}
