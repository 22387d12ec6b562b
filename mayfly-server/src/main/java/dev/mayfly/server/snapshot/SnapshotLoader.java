package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Protections;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.engine.record.RecordView;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills an empty keyspace from a snapshot, on a thread that may wait for locks. No listener hears
 * of the keys, and no client may see them until the whole snapshot has proved sound.
 */
public final class SnapshotLoader {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotLoader.class);
  private static final String DUPLICATE = "a key that came before is there twice";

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
      RdbInput in = new RdbInput(stream);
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
    try (Dispatcher dispatcher = new Dispatcher(core);
        StringInserters strings = new StringInserters(core)) {
      dispatcher.accessor().setSeesDeadKeys(true);
      try {
        RdbReader.read(in, new Records(in, dispatcher, strings));
      } finally {
        dispatcher.accessor().unlock();
      }
      if (!strings.finish()) {
        throw in.damage(DUPLICATE);
      }
    } catch (MemoryExhaustedException e) {
      throw in.damage("there is not enough memory for the data");
    }
  }

  private final class Records extends ValueBuilder implements RdbVisitor {
    private final RdbInput in;
    private final Accessor accessor;
    private final StringInserters strings;
    private final Slice nameView = new Slice();
    private Bytes name = new Bytes();
    private int database;
    private long deadlineMillis;
    private boolean duplicate;

    Records(RdbInput in, Dispatcher dispatcher, StringInserters strings) {
      super(dispatcher.accessor());
      this.in = in;
      this.accessor = dispatcher.accessor();
      this.strings = strings;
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
    public ValueVisitor beginKey(Bytes name, long deadlineMillis) {
      this.name = name;
      this.deadlineMillis = deadlineMillis;
      return this;
    }

    @Override
    public void string(Bytes value) {
      if (isKept() && !strings.add(database, name, value, deadlineMillis)) {
        super.string(value);
      }
    }

    @Override
    void prepareKey() {
      nameView.set(name.array(), name.offset(), name.length());
      accessor.lock(core.store().shardBit(nameView), core.clock().millis());
      duplicate = accessor.open(key, database, nameView, Intent.WRITE).exists();
      if (duplicate) {
        key.delete();
      }
    }

    @Override
    public void endKey() throws IOException {
      if (finish(deadlineMillis)) {
        if (!isKept()) {
          key.delete();
        }
        accessor.unlock();
      }
      if (duplicate) {
        throw in.damage(DUPLICATE);
      }
      if (core.shutdown().isDone()) {
        throw new IOException("the server is stopping");
      }
    }

    /** A dead key whose expiry must be recorded is left to expire in the usual way. */
    private boolean isKept() {
      if (RecordView.orNever(deadlineMillis) >= aliveFromMillis) {
        return true;
      }
      Protections protections = core.store().protections();
      return protections != null
          && protections.shardsToRemove(nameView.set(name.array(), name.offset(), name.length()))
              != 0;
    }
  }
}
