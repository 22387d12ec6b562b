package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Protections;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.rdb.Bytes;
import dev.mayfly.server.rdb.DamagedDataException;
import dev.mayfly.server.rdb.RdbInput;
import dev.mayfly.server.rdb.RdbReader;
import dev.mayfly.server.rdb.RdbVisitor;
import dev.mayfly.server.rdb.ValueVisitor;
import dev.mayfly.server.scripting.FunctionLibraries;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills an empty keyspace from a snapshot, on a thread that may wait for locks. No listener hears
 * of the keys, and no client may see them until the whole snapshot has proved sound.
 */
public final class SnapshotLoader {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotLoader.class);

  /** The one thread that reads cannot keep more of them busy. */
  private static final int MAX_INSERTERS = 4;

  /** Enough for the others to work on while one thread has lost its core to the JIT. */
  private static final int MAX_QUEUED_BYTES = 64 * ValueBatch.FULL_BYTES;

  private final Core core;
  private final long aliveFromMillis;
  private final Map<String, String> properties = new HashMap<>();

  /** Dead keys must be kept where a log follows, which may yet give them a later deadline. */
  public SnapshotLoader(Core core, boolean keepsDeadKeys) {
    this.core = core;
    this.aliveFromMillis = keepsDeadKeys ? Long.MIN_VALUE : core.clock().millis();
  }

  /** The error that stops a start. */
  public static IOException refusal(Path file, IOException cause) {
    String reason = cause instanceof DamagedDataException ? " " + cause.getMessage() : ": " + cause;
    return new IOException("Cannot load " + file + reason + ". The file is unchanged.", cause);
  }

  public String property(String name, String otherwise) {
    return properties.getOrDefault(name, otherwise);
  }

  void loadFile(Path file) throws IOException {
    long start = System.nanoTime();
    try (InputStream stream = Files.newInputStream(file)) {
      RdbInput in = new RdbInput(stream, Files.size(file));
      load(in);
      in.requireEnd();
    } catch (IOException e) {
      throw refusal(file, e);
    }
    LOG.info(
        "Loaded {} keys from {} in {} ms",
        core.store().keys(),
        file,
        (System.nanoTime() - start) / 1_000_000);
  }

  public void load(RdbInput in) throws IOException {
    Inserter[] inserters = startInserters();
    try (Dispatcher dispatcher = new Dispatcher(core)) {
      RdbReader.read(in, new Records(in, dispatcher.accessor(), inserters));
      Set<String> notices = new TreeSet<>();
      for (Inserter inserter : inserters) {
        inserter.finish();
        notices.addAll(inserter.batcher.notices);
      }
      notices.forEach(notice -> LOG.warn("In the streams of this snapshot, {}", notice));
    } catch (MemoryExhaustedException e) {
      throw in.damage("there is not enough memory for the data");
    } finally {
      Arrays.stream(inserters).forEach(Inserter::close);
    }
  }

  /** Their count is a power of two, and a shard's number modulo that is its inserter's. */
  private Inserter[] startInserters() {
    int shardCount = core.store().shardCount();
    int wanted = Math.min(core.config().get(Settings.THREADS), MAX_INSERTERS);
    Inserter[] inserters = new Inserter[Integer.highestOneBit(Math.min(wanted, shardCount))];
    for (int number = 0; number < inserters.length; number++) {
      long shards = 0;
      for (int shard = number; shard < shardCount; shard += inserters.length) {
        shards |= 1L << shard;
      }
      inserters[number] = new Inserter(core, shards, MAX_QUEUED_BYTES / inserters.length);
    }
    return inserters;
  }

  private final class Records implements RdbVisitor {
    private final RdbInput in;
    private final Accessor accessor;
    private final Inserter[] inserters;
    private final ValueVisitor discarding = new ValueSize();
    private final Slice nameView = new Slice();
    private final BitSet sizedDatabases = new BitSet();
    private @Nullable Batcher batcher;
    private int database;

    Records(RdbInput in, Accessor accessor, Inserter[] inserters) {
      this.in = in;
      this.accessor = accessor;
      this.inserters = inserters;
    }

    @Override
    public void property(String name, String value) {
      if (name.startsWith("repl-")) {
        properties.put(name, value);
      }
    }

    @Override
    public void function(byte[] librarySource) throws IOException {
      accessor.lock(core.store().allShards(), core.clock().millis());
      try {
        core.service(FunctionLibraries.class)
            .restore(List.of(librarySource), FunctionLibraries.Policy.APPEND);
      } catch (CommandError e) {
        throw in.damage("a function library does not load: " + e.text());
      } finally {
        accessor.unlock();
      }
    }

    @Override
    public void database(long index) throws IOException {
      if (index >= core.store().databases()) {
        throw in.damage("it has database " + index + ", so set databases to more than that");
      }
      database = (int) index;
    }

    @Override
    public void databaseSize(long keys) {
      if (!sizedDatabases.get(database)) {
        sizedDatabases.set(database);
        int believed = in.believe(keys);
        Arrays.stream(inserters).forEach(inserter -> inserter.expectKeys(database, believed));
      }
    }

    @Override
    public ValueVisitor beginKey(Bytes name, long deadlineMillis) throws IOException {
      nameView.set(name.array(), name.offset(), name.length());
      if (!isKept(deadlineMillis)) {
        return discarding;
      }
      Inserter inserter =
          inserters[core.store().shardOf(nameView).number() & (inserters.length - 1)];
      inserter.check();
      batcher = inserter.batcher;
      return batcher.begin(database, name, deadlineMillis, in.offset());
    }

    @Override
    public void endKey() throws IOException {
      if (batcher != null) {
        batcher.end();
      }
      if (core.shutdown().isDone()) {
        throw new IOException("the server is stopping");
      }
    }

    /** A dead key whose expiry must be recorded is left to expire in the usual way. */
    private boolean isKept(long deadlineMillis) {
      if (RecordView.orNever(deadlineMillis) >= aliveFromMillis) {
        return true;
      }
      Protections protections = core.store().protections();
      return protections != null && protections.shardsToRemove(nameView) != 0;
    }
  }
}
