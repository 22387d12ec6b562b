package dev.mayfly.engine.record;

import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.index.Reaper;
import dev.mayfly.engine.index.Resolver;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.PagePool;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.memory.Slabs;

/** The memory of one shard, and the tools that build on it. Guarded by the shard's lock. */
public final class Storage {
  /** Below this much, a shard that is in use stays in the processor's cache. */
  private static final int COLD_BYTES = 1 << 20;

  public final Slabs records;
  public final Blocks blocks;
  public final Ropes ropes;
  public final HashIndex index;
  public final Walker walker;
  public final Reaper reaper;

  /** The resolver for tables of records. */
  public final Resolver resolver;

  public Storage(PagePool pool) {
    records = new Slabs(pool);
    blocks = new Blocks(pool);
    ropes = new Ropes(blocks);
    index = new HashIndex(blocks, ropes);
    walker = new Walker(index);
    reaper = new Reaper(index);
    resolver = new RecordView(this);
  }

  /** Whether prefetching is worth its cost. Many small values are as cold as one large one. */
  public boolean mayBeCold() {
    return blocks.allocatedBytes() + (long) records.pageCount() * PagePool.PAGE_BYTES >= COLD_BYTES;
  }

  /** Frees everything at once, page by page. */
  public void clear() {
    records.clear();
    blocks.clear();
    index.forgetSlots();
  }
}
