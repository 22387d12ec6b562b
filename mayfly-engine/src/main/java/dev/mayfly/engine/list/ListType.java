package dev.mayfly.engine.list;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.ValueType;
import dev.mayfly.engine.record.Storage;

/** Measures, copies and frees large lists. */
public final class ListType implements ValueType {
  public static final ListType INSTANCE = new ListType();

  private static final long BYTES_PER_STEP = 1 << 20;

  private ListType() {}

  @Override
  public String encoding(Key key) {
    return key.isLarge() ? "quicklist" : "listpack";
  }

  @Override
  public long footprint(Storage storage, int head) {
    return open(storage, head).ring.footprint();
  }

  @Override
  public int copy(Storage from, int head, Storage to) {
    LargeList original = open(from, head);
    LargeList copy = new LargeList(to);
    int copyHead = copy.create(to);
    for (int rank = 0; rank < original.ring.nodes(); rank++) {
      copy.appendCopy(original.run(rank), from);
    }
    return copyHead;
  }

  @Override
  public boolean freeSome(Storage storage, int head) {
    LargeList list = open(storage, head);
    long enough = list.ring.footprint() - BYTES_PER_STEP;
    while (list.ring.nodes() > 0) {
      if (list.ring.footprint() < enough) {
        return false;
      }
      Run last = list.run(list.outermost(End.RIGHT));
      list.drop(End.RIGHT, last.hasRopes() ? 1 : last.count());
    }
    list.ring.free();
    return true;
  }

  private static LargeList open(Storage storage, int head) {
    return new LargeList(storage).open(storage, head);
  }
}
