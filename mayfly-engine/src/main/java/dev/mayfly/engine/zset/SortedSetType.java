package dev.mayfly.engine.zset;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.ValueType;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Storage;

/** A sorted set is a {@link Run} in the record or, when large, a {@link Tree}. */
public final class SortedSetType implements ValueType {
  public static final SortedSetType INSTANCE = new SortedSetType();

  private SortedSetType() {}

  @Override
  public String encoding(Key key) {
    return key.isLarge() ? "skiplist" : "listpack";
  }

  @Override
  public long footprint(Storage storage, int head) {
    return Tree.footprint(storage, head);
  }

  @Override
  public int copy(Storage from, int head, Storage to) {
    SortedSet source = new SortedSet().openTree(from, head);
    return source.copyToIndexedTree(to, source.size());
  }

  @Override
  public boolean freeSome(Storage storage, int head) {
    return new Tree(new Leaf()).open(storage, head).freeSome();
  }

  @Override
  public int memberTable(Storage storage, int head) {
    return Tree.table(storage, head);
  }

  @Override
  public boolean prefetchMember(Storage storage, int ref, int step, Toucher toucher) {
    if (step == 0) {
      Leaf.prefetchHead(storage.blocks, Leaf.leafOf(ref), toucher);
    } else {
      Leaf.prefetchEntry(storage.blocks, ref, toucher);
      Branches.prefetchParent(storage.blocks, Leaf.leafOf(ref), toucher);
    }
    return step == 0;
  }
}
