package dev.mayfly.engine.index;

import dev.mayfly.engine.bytes.Slice;

/**
 * Looks many keys up in one table, a stage at a time. A single search is one long chain of loads
 * that each wait for the last; short loops let the processor work on several keys at once, and
 * their cache misses overlap. It is reusable, and needs the table's lock.
 */
public final class BatchSearch {
  private final long[] hashes;
  private final long[] homes;
  private final int[] refs;

  public BatchSearch(int capacity) {
    hashes = new long[capacity];
    homes = new long[capacity];
    refs = new int[capacity];
  }

  /** Looks for the keys between two indexes. */
  public void run(HashIndex index, int table, Slice[] keys, int from, int to, Resolver resolver) {
    for (int i = from; i < to; i++) {
      hashes[i] = keys[i].hash();
    }
    findHomes(index, table, from, to);
    index.toucher.touch();
    for (int i = from; i < to; i++) {
      refs[i] = firstWithTag(index, table, homes[i], Directory.tag(hashes[i]));
      if (refs[i] != 0) {
        resolver.prefetch(refs[i], index.toucher);
      }
    }
    index.toucher.touch();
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
      index.prefetch(table, homes[i], index.toucher);
    }
  }

  private static int firstWithTag(HashIndex index, int table, long home, int tag) {
    int segment = Segments.segmentOf(home);
    int bucket = Segments.bucketOf(home);
    do {
      int hits = index.segments.withTag(segment, bucket, tag);
      if (hits != 0) {
        return index.segments.ref(segment, bucket, Integer.numberOfTrailingZeros(hits));
      }
      bucket = index.nextToSearch(table, home, bucket);
    } while (bucket != 0);
    return 0;
  }
}
