package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Gate;
import dev.mayfly.server.info.InfoCommand;
import dev.mayfly.server.rdb.RdbOutput;
import dev.mayfly.server.rdb.RecordWriter;
import dev.mayfly.server.scripting.FunctionLibraries;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes snapshots, one at a time, for whoever needs one: the dump file, the log or a replica. */
public final class Snapshots {
  /** Where a snapshot goes. Exactly one of {@link #complete} and {@link #fail} ends it. */
  public interface Target {
    /** Called at the snapshot's instant, under every lock. It may add properties to the head. */
    void begin(RecordWriter head) throws IOException;

    /** Creates the file. That can wait for the disk, and so is put off until the locks are gone. */
    FileChannel open() throws IOException;

    /** The file is whole, but not synced. If this throws, {@link #fail} follows. */
    void complete() throws IOException;

    void fail(IOException cause);
  }

  /** The snapshot was given up on purpose, which says nothing about the disk. */
  public static final class CancelledException extends IOException {
    private static final long serialVersionUID = 1;

    public CancelledException() {
      super("it was cancelled");
    }
  }

  private record Run(Target target, Snapshot snapshot, CompletableFuture<Boolean> ended) {}

  private static final int HEAD_BUFFER_BYTES = 256;
  private static final Gate WHILE_LOADING =
      call -> {
        if (!call.command().has(Flag.LOADING)) {
          throw new CommandError("LOADING Valkey is loading the dataset in memory");
        }
        return true;
      };

  private final Core core;
  private volatile @Nullable Run background;
  private volatile boolean loading;

  Snapshots(Core core) {
    this.core = core;
  }

  public boolean isBusy() {
    return background != null || loading;
  }

  public boolean isLoading() {
    return loading;
  }

  /** While the keyspace is being replaced, no snapshot starts, and only a few commands run. */
  public void setLoading(boolean loading) {
    this.loading = loading;
    core.gates.set(WHILE_LOADING, loading);
  }

  /** Starts a snapshot in the background, unless another or a long command is running. */
  public boolean tryStart(Dispatcher unlocked, Target target) {
    Accessor accessor = unlocked.accessor();
    if (isBusy() || !accessor.tryLock(core.store().allShards(), core.clock().millis())) {
      return false;
    }
    try {
      return !isBusy() && start(unlocked, target);
    } finally {
      accessor.unlock();
    }
  }

  /** Says whether a snapshot has started. Every shard must be locked, and none may be running. */
  public boolean start(Dispatcher locked, Target target) {
    Snapshot snapshot = begin(locked, target);
    if (snapshot != null) {
      Run run = new Run(target, snapshot, new CompletableFuture<>());
      background = run;
      Thread.ofPlatform().name("mayfly-snapshot").daemon().start(() -> runInBackground(run));
    }
    return snapshot != null;
  }

  /** Takes a whole snapshot under every lock, and says whether that worked. */
  public boolean takeNow(Dispatcher locked, Target target) {
    Run run = background;
    if (run != null) {
      run.snapshot.sweepLocked(locked.accessor());
    }
    Snapshot snapshot = begin(locked, target);
    if (snapshot == null) {
      return false;
    }
    snapshot.sweepLocked(locked.accessor());
    return end(snapshot, target);
  }

  /** As {@link #takeNow}, for a thread that holds no lock and may wait. */
  public boolean takeAndWait(Target target) {
    try (Dispatcher dispatcher = new Dispatcher(core)) {
      dispatcher.accessor().lock(core.store().allShards(), core.clock().millis());
      try {
        return takeNow(dispatcher, target);
      } finally {
        dispatcher.accessor().unlock();
      }
    }
  }

  public void cancel(Target target) {
    Run run = background;
    if (run != null && run.target.equals(target)) {
      run.snapshot.cancel();
    }
  }

  /** Gives up the background snapshot, if any, and waits for its thread. */
  public void stop() {
    Run run = background;
    if (run != null) {
      run.snapshot.cancel();
      run.ended.join();
    }
  }

  private @Nullable Snapshot begin(Dispatcher locked, Target target) {
    if (core.isHalfChanged()) {
      target.fail(new IOException("a script was stopped with its writes half done"));
      return null;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    RdbOutput out = new RdbOutput(bytes::write, HEAD_BUFFER_BYTES);
    RecordWriter head = new RecordWriter(out);
    head.property("mayfly-ver", InfoCommand.MAYFLY_VERSION);
    head.property("ctime", locked.accessor().nowMillis() / 1000);
    try {
      target.begin(head);
      core.service(FunctionLibraries.class).sources().forEach(head::function);
      out.flush();
      return new Snapshot(locked, new Spool(target, bytes.toByteArray(), head.version()));
    } catch (IOException e) {
      target.fail(e);
      return null;
    }
  }

  private void runInBackground(Run run) {
    try (Dispatcher dispatcher = new Dispatcher(core)) {
      run.snapshot.sweep(dispatcher.accessor());
      end(run.snapshot, run.target);
    } finally {
      background = null;
      run.ended.complete(true);
    }
  }

  private static boolean end(Snapshot snapshot, Target target) {
    try {
      snapshot.finish();
      target.complete();
      return true;
    } catch (IOException e) {
      target.fail(e);
      return false;
    }
  }
}
