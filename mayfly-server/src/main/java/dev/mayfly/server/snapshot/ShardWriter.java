package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Shard;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.record.Storage;
import dev.mayfly.server.rdb.Compressor;
import dev.mayfly.server.rdb.RdbOutput;
import dev.mayfly.server.rdb.RecordWriter;
import java.io.IOException;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One shard's part in a snapshot: its cursors and its buffer. Guarded by the shard's lock. */
final class ShardWriter {
  /** A database as it was when the snapshot began, and how far its sweep has come. */
  static final class Origin {
    private final int number;
    private final long keys;
    private final long timedKeys;
    private long cursor;

    Origin(int number, long keys, long timedKeys) {
      this.number = number;
      this.keys = keys;
      this.timedKeys = timedKeys;
      this.cursor = keys == 0 ? Walker.END : 0;
    }
  }

  private static final int NO_DATABASE = -1;

  /** A step of the sweep holds the lock about this long, also while its code is still cold. */
  private static final long STEP_NANOS = 150_000;

  private final Shard shard;
  private final Spool spool;
  private final Origin[] origins;
  private final RdbOutput out;
  private final RecordWriter records;
  private final ValueEncoder values;
  private int selected = NO_DATABASE;
  private boolean inRecord;
  private boolean ownsFile;
  private long bytesPassedOn;
  private int firstUnswept;
  private long stepEndNanos;
  private boolean stepIsOver;

  ShardWriter(Shard shard, Origin[] origins, Spool spool) {
    this.shard = shard;
    this.origins = origins;
    this.spool = spool;
    this.out = new RdbOutput(this::passOn, Spool.BATCH_BYTES);
    this.records = new RecordWriter(out);
    this.values = new ValueEncoder(records);
  }

  int version() {
    return records.version();
  }

  void save(Key key) {
    if (spool.hasFailed()) {
      return;
    }
    inRecord = true;
    try {
      Origin origin = origins[key.database()];
      if (origin.number != selected) {
        selected = origin.number;
        records.database(selected);
        records.databaseSizes(origin.keys, origin.timedKeys);
      }
      Slice name = key.name();
      records.key(name.array(), name.offset(), name.length(), key.deadlineMillis());
      values.write(key);
    } catch (RuntimeException | OutOfMemoryError e) {
      // The write that is waiting for this key must go on, and the file must not be trusted.
      spool.fail(new IOException("a value could not be encoded: " + e, e));
    }
    inRecord = false;
    if (ownsFile || out.buffered() >= Spool.BATCH_BYTES / 2) {
      endBatch();
    }
  }

  /**
   * Saves some keys, and says whether all have been saved. Only such steps compress, so that no
   * client's command waits for that.
   */
  boolean step(Accessor accessor, @Nullable Compressor compressor) {
    while (firstUnswept < origins.length && origins[firstUnswept].cursor >= Walker.END) {
      firstUnswept++;
    }
    if (firstUnswept == origins.length) {
      endBatch();
      return true;
    }
    out.compressWith(compressor);
    sweep(accessor, firstUnswept);
    out.compressWith(null);
    return false;
  }

  void saveDatabase(Accessor accessor, int database) {
    while (origins[database].cursor < Walker.END) {
      sweep(accessor, database);
    }
  }

  void swap(int first, int second) {
    Origin origin = origins[first];
    origins[first] = origins[second];
    origins[second] = origin;
    firstUnswept = 0;
  }

  private void sweep(Accessor accessor, int database) {
    Origin origin = origins[database];
    int table = shard.table(database);
    if (table == 0) {
      origin.cursor = Walker.END;
      return;
    }
    stepEndNanos = System.nanoTime() + STEP_NANOS;
    stepIsOver = false;
    Key key = accessor.newKey();
    IntConsumer visitor =
        ref -> {
          if (!stepIsOver) {
            long before = bytesEncoded();
            accessor.beforeChange(accessor.standOn(key, shard, database, ref));
            // Passing over saved keys ends no step, or a slow one might never get beyond them.
            stepIsOver = bytesEncoded() != before && System.nanoTime() - stepEndNanos > 0;
          }
        };
    Storage storage = shard.storage;
    long next = storage.walker.sweep(table, origin.cursor, storage.resolver, visitor);
    origin.cursor = stepIsOver ? origin.cursor : next;
  }

  private long bytesEncoded() {
    return bytesPassedOn + out.buffered();
  }

  /** Each batch names its database, so batches of all shards can mix in any order. */
  private void endBatch() {
    if (out.buffered() > 0) {
      out.flush();
    }
    selected = NO_DATABASE;
    if (ownsFile) {
      ownsFile = false;
      spool.release();
    }
  }

  private void passOn(byte[] array, int offset, int length) {
    bytesPassedOn += length;
    if (inRecord && !ownsFile) {
      ownsFile = true;
      spool.acquire();
    }
    if (ownsFile) {
      spool.write(array, offset, length);
    } else {
      spool.add(array, offset, length);
    }
  }
}
