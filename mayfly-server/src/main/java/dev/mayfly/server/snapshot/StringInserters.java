package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Store;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.rdb.Bytes;
import java.util.Arrays;

/** Shares the strings of a snapshot among threads, each with shards of its own. */
final class StringInserters implements AutoCloseable {
  /** The one thread that reads cannot keep more of them busy. */
  private static final int MAX_THREADS = 4;

  private final Store store;
  private final StringInserter[] inserters;
  private final Slice hashed = new Slice();

  StringInserters(Core core) {
    store = core.store();
    int wanted = Math.min(core.config().get(Settings.THREADS), MAX_THREADS);
    inserters = new StringInserter[Integer.highestOneBit(Math.min(wanted, store.shardCount()))];
    for (int number = 0; number < inserters.length; number++) {
      long shards = 0;
      for (int shard = number; shard < store.shardCount(); shard += inserters.length) {
        shards |= 1L << shard;
      }
      inserters[number] = new StringInserter(core, shards);
    }
  }

  /** See {@link StringInserter#add}. */
  boolean add(int database, Bytes name, Bytes value, long deadlineMillis) {
    int shard = store.shardOf(hashed.set(name.array(), name.offset(), name.length())).number();
    return inserters[shard & (inserters.length - 1)].add(database, name, value, deadlineMillis);
  }

  /** Waits until all are stored, and says whether each was new. */
  boolean finish() {
    return Arrays.stream(inserters).allMatch(StringInserter::finish);
  }

  @Override
  public void close() {
    Arrays.stream(inserters).forEach(StringInserter::close);
  }
}
