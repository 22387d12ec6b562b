package dev.mayfly.engine.member;

import dev.mayfly.engine.index.Resolver;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.record.Storage;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** References that were taken from a table together, and are read one at a time. It is reusable. */
public final class RefQueue {
  private static final int MAX_KEPT = 4096;

  private final IntConsumer add = this::add;
  private int[] refs = {};
  private int size;
  private int taken;

  /** Takes about {@code wanted} from a position on, and returns the position after them. */
  public long scan(Storage storage, int table, long position, long wanted, Resolver resolver) {
    clear();
    long next = position;
    while (next < Walker.END && size < wanted) {
      next = storage.walker.scan(table, next, wanted - size, resolver, add);
    }
    return next;
  }

  /** Takes the segment at a position, and returns the position after it. */
  long gather(Storage storage, int table, long position) {
    clear();
    refs = refs.length < Walker.MAX_GATHERED ? new int[Walker.MAX_GATHERED] : refs;
    size = storage.walker.gather(table, position, refs);
    if (storage.mayBeCold()) {
      storage.walker.prefetch(refs, size, storage.resolver);
    }
    return storage.walker.nextSegment(table, position);
  }

  /** The next reference, or 0 after the last. */
  public int next() {
    return taken < size ? refs[taken++] : 0;
  }

  void clear() {
    refs = refs.length > MAX_KEPT ? new int[MAX_KEPT] : refs;
    size = 0;
    taken = 0;
  }

  private void add(int ref) {
    if (size == refs.length) {
      refs = Arrays.copyOf(refs, Math.max(32, 2 * size));
    }
    refs[size++] = ref;
  }
}
