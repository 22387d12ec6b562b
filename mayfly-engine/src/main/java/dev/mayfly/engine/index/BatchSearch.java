package dev.mayfly.engine.index;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Toucher;

/**
 * Looks many keys up in one table, a stage at a time. A single search is one long chain of loads
 * that each wait for the last; short loops let the processor work on several keys at once, and
 * their cache misses overlap. It is reusable, and needs the table's lock.
 */
public final class BatchSearch {
  private final long[] hashes;
  private final long[] homes;
  private final int[] hits;
  private final int[] refs;

  public BatchSearch(int capacity) {
    hashes = new long[capacity];
    homes = new long[capacity];
    hits = new int[capacity];
    refs = new int[capacity];
  }

  /**
   * Looks for the keys between two indexes.
   *
   * @param cold whether the entries may be out of the processor's cache
   */
  public void run(
      HashIndex index, int table, Slice[] keys, int from, int to, Resolver resolver, boolean cold) {
    for (int i = from; i < to; i++) {
      hashes[i] = keys[i].hash();
    }
    findHomes(index, table, from, to);
    findTags(index.segments, from, to);
    findRefs(index, table, from, to);
    if (cold) {
      prefetch(resolver, index.toucher, from, to);
    }
    for (int i = from; i < to; i++) {
      if (refs[i] != 0 && !resolver.matches(refs[i], keys[i])) {
        long slot = index.find(table, keys[i], resolver);
        refs[i] = slot == 0 ? 0 : index.ref(slot);
      }
    }
  }

  /** Whether the last run found the key at an index. */
  public boolean found(int index) {
    return refs[index] != 0;
  }

  private void findHomes(HashIndex index, int table, int from, int to) {
    int depth = index.directory.depth(table);
    int buckets = index.directory.buckets(table);
    int prefix = -1;
    long entry = 0;
    for (int i = from; i < to; i++) {
      long position = Directory.position(hashes[i]);
      // Keys from a walk of another table come in order, and so share their segment.
      if (Directory.prefix(position, depth) != prefix) {
        prefix = Directory.prefix(position, depth);
        entry = index.directory.entry(table, position);
      }
      int home = Directory.home(position, Directory.depthIn(entry), buckets);
      homes[i] = Segments.slot(Directory.segmentIn(entry), Segments.bucket(home), 0);
    }
  }

  /** Nothing here depends on what a bucket holds, so the reads of many buckets overlap. */
  private void findTags(Segments segments, int from, int to) {
    for (int i = from; i < to; i++) {
      int segment = Segments.segmentOf(homes[i]);
      hits[i] = segments.withTag(segment, Segments.bucketOf(homes[i]), Directory.tag(hashes[i]));
    }
  }

  /** Takes the first reference with each key's tag, in its home or in an overflow from there. */
  private void findRefs(HashIndex index, int table, int from, int to) {
    Segments segments = index.segments;
    for (int i = from; i < to; i++) {
      int segment = Segments.segmentOf(homes[i]);
      int bucket = Segments.bucketOf(homes[i]);
      int slots = hits[i];
      while (slots == 0 && (bucket = index.nextToSearch(table, homes[i], bucket)) != 0) {
        slots = segments.withTag(segment, bucket, Directory.tag(hashes[i]));
      }
      refs[i] =
          slots == 0 ? 0 : segments.ref(segment, bucket, Integer.numberOfTrailingZeros(slots));
    }
  }

  private void prefetch(Resolver resolver, Toucher toucher, int from, int to) {
    for (int i = from; i < to; i++) {
      if (refs[i] != 0) {
        resolver.prefetch(refs[i], toucher);
      }
    }
    toucher.touch();
  }
}
