package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Databases;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Store;
import dev.mayfly.server.core.ChangeListener;
import dev.mayfly.server.core.Changes;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.rdb.Compressor;
import dev.mayfly.server.rdb.Rdb;
import dev.mayfly.server.snapshot.ShardWriter.Origin;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The keyspace as it was at one instant, saved while writes go on. At that instant every shard's
 * parity flips, which marks all keys as unsaved. A sweep then saves them, and a write that comes to
 * an unsaved key saves it first. Nothing is copied but into the file, so the cost in memory is
 * fixed.
 *
 * <p>The sweep must end even if the file has failed, since the next snapshot needs equal parities.
 */
final class Snapshot implements ChangeListener {
  private static final long RETRY_NANOS = 100_000;

  private final Core core;
  private final Spool spool;
  private final ShardWriter[] writers;

  /** Every shard must be locked, and no other snapshot may have keys left to save. */
  Snapshot(Dispatcher by, Spool spool) {
    this.core = by.core();
    this.spool = spool;
    Store store = core.store();
    Databases databases = by.databases();
    long[] keys = new long[store.databases()];
    long[] timedKeys = new long[keys.length];
    Arrays.setAll(keys, databases::size);
    Arrays.setAll(timedKeys, number -> databases.sum(shard -> shard.volatileKeys(number)));

    writers = new ShardWriter[store.shardCount()];
    for (int shard = 0; shard < writers.length; shard++) {
      Origin[] origins = new Origin[keys.length];
      Arrays.setAll(origins, number -> new Origin(number, keys[number], timedKeys[number]));
      writers[shard] = new ShardWriter(store.shard(shard), origins, spool);
    }
    for (int shard = 0; shard < writers.length; shard++) {
      store.shard(shard).flipParity();
    }
    core.changeListeners.add(this);
  }

  @Override
  public void beforeChange(Dispatcher by, Key key) {
    writers[key.shard().number()].save(key);
  }

  @Override
  public void flushing(Dispatcher by, int database) {
    if (database == Changes.ALL_DATABASES) {
      cancel();
      return;
    }
    for (ShardWriter writer : writers) {
      writer.saveDatabase(by.accessor(), database);
    }
  }

  @Override
  public void swapping(Dispatcher by, int first, int second) {
    for (ShardWriter writer : writers) {
      writer.swap(first, second);
    }
  }

  /** Takes the shards in turn, a short step each, so that no lock is held for long. */
  void sweep(Accessor accessor) {
    Compressor compressor = newCompressor();
    long unswept = core.store().allShards();
    while (unswept != 0) {
      for (long rest = unswept; rest != 0; rest &= rest - 1) {
        long shard = Long.lowestOneBit(rest);
        if (accessor.tryLock(shard, core.clock().millis())) {
          try {
            unswept &=
                writers[Long.numberOfTrailingZeros(shard)].step(accessor, compressor) ? ~shard : -1;
          } finally {
            accessor.unlock();
          }
          spool.drain();
          giveWay();
        } else {
          LockSupport.parkNanos(RETRY_NANOS);
        }
      }
    }
    core.changeListeners.set(this, false);
  }

  /** On busy cores this thread must lose its turn some time, and that is best without a lock. */
  @SuppressWarnings("ThreadPriorityCheck")
  private static void giveWay() {
    Thread.yield();
  }

  /** Saves all that is left, for a caller who holds every lock. */
  void sweepLocked(Accessor accessor) {
    Compressor compressor = newCompressor();
    for (ShardWriter writer : writers) {
      while (!writer.step(accessor, compressor)) {
        spool.drain();
      }
    }
    core.changeListeners.set(this, false);
  }

  void cancel() {
    spool.fail(new Snapshots.CancelledException());
  }

  /** Ends the file, after the sweep. */
  void finish() throws IOException {
    spool.finish(
        Arrays.stream(writers).mapToInt(ShardWriter::version).max().orElse(Rdb.PLAIN_VERSION));
  }

  private @Nullable Compressor newCompressor() {
    return core.config().get(SnapshotSettings.RDBCOMPRESSION) ? Compressor.prepared() : null;
  }
}
