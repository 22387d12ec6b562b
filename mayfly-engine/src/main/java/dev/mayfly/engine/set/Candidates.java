package dev.mayfly.engine.set;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.BatchSearch;
import dev.mayfly.engine.record.Storage;
import java.util.Arrays;

/**
 * A reusable batch of names on the heap, which are looked up in one set after another. Looking up
 * many at once opens each set once, and lets the cache misses overlap.
 */
final class Candidates {
  static final int CAPACITY = 64;

  private static final int BUFFER_BYTES = 8192;

  private final Slice[] names = new Slice[CAPACITY];
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private final BatchSearch search = new BatchSearch(CAPACITY);
  private int size;
  private int usedBytes;

  Candidates() {
    Arrays.setAll(names, _ -> new Slice());
  }

  void clear() {
    for (int i = 0; usedBytes > BUFFER_BYTES && i < CAPACITY; i++) {
      names[i].set(buffer, 0, 0); // lets go of a large name
    }
    size = 0;
    usedBytes = 0;
  }

  int size() {
    return size;
  }

  boolean isFull() {
    return size == CAPACITY || usedBytes >= BUFFER_BYTES;
  }

  Slice get(int index) {
    return names[index];
  }

  void add(Bytes name) {
    int length = name.length();
    if (length <= BUFFER_BYTES - usedBytes) {
      name.read(0, buffer, usedBytes, length);
      names[size++].set(buffer, usedBytes, length);
    } else {
      names[size++].set(name.toArray(), 0, length);
    }
    usedBytes += length;
  }

  /** Of the names from an index on, keeps those that a set has, or else lacks. */
  void filter(int from, SetCursor set, boolean hasIt) {
    boolean inTable = set.key().exists() && set.key().isLarge();
    if (inTable) {
      Storage storage = set.key().storage();
      search.run(
          storage.index,
          set.key().head(),
          names,
          from,
          size,
          storage.resolver,
          storage.mayBeCold());
    }
    int kept = from;
    for (int i = from; i < size; i++) {
      Slice name = names[i];
      if ((inTable ? search.found(i) : set.find(name)) == hasIt) {
        if (kept < i) {
          names[i] = names[kept];
          names[kept] = name;
        }
        kept++;
      }
    }
    size = kept;
  }
}
