package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Prefetcher;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.string.Strings;
import dev.mayfly.server.rdb.Bytes;
import java.util.Arrays;

/** Strings on their way from a file to the store, gathered so that their cache misses overlap. */
final class StringBatch {
  static final int CAPACITY_BYTES = 256 * 1024;
  private static final int CAPACITY = 2048;
  private static final int PREFETCHED = 64;

  private final byte[] bytes = new byte[CAPACITY_BYTES];

  /** Where each name starts, then its value, and last where the next name would. */
  private final int[] starts = new int[2 * CAPACITY + 1];

  private final int[] databases = new int[CAPACITY];
  private final long[] deadlines = new long[CAPACITY];
  private final Slice[] names = new Slice[PREFETCHED];
  private final Slice value = new Slice();
  private int count;

  StringBatch() {
    Arrays.setAll(names, _ -> new Slice());
  }

  /** Says whether there was room. */
  boolean add(int database, Bytes name, Bytes value, long deadlineMillis) {
    int start = starts[2 * count];
    if (count == CAPACITY || (long) name.length() + value.length() > bytes.length - start) {
      return false;
    }
    int middle = start + name.length();
    System.arraycopy(name.array(), name.offset(), bytes, start, name.length());
    System.arraycopy(value.array(), value.offset(), bytes, middle, value.length());
    starts[2 * count + 1] = middle;
    starts[2 * count + 2] = middle + value.length();
    databases[count] = database;
    deadlines[count++] = deadlineMillis;
    return true;
  }

  /** Stores them all under the caller's locks, and says whether each was new. */
  boolean store(Accessor accessor, Prefetcher prefetcher) {
    Key key = accessor.newKey();
    boolean allNew = true;
    for (int first = 0; first < count; first += PREFETCHED) {
      int end = Math.min(count, first + PREFETCHED);
      for (int i = first; i < end; i++) {
        prefetcher.add(databases[i], part(2 * i, names[i - first]));
      }
      prefetcher.run();
      for (int i = first; i < end; i++) {
        allNew &= !accessor.open(key, databases[i], names[i - first], Intent.WRITE).exists();
        Strings.set(key, part(2 * i + 1, value), deadlines[i]);
      }
    }
    count = 0;
    return allNew;
  }

  private Slice part(int index, Slice into) {
    return into.set(bytes, starts[index], starts[index + 1] - starts[index]);
  }
}
