package dev.mayfly.server.snapshot;

import static dev.mayfly.server.snapshot.SnapshotSettings.DBFILENAME;
import static dev.mayfly.server.snapshot.SnapshotSettings.STOP_WRITES_ON_BGSAVE_ERROR;
import static java.util.Objects.requireNonNull;

import dev.mayfly.server.config.SavePoint;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Gate;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.disk.FileClaim;
import dev.mayfly.server.rdb.RecordWriter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The snapshot file in {@code dir}: when it is due, and how the last attempt went. Thread-safe. */
public final class DumpFile {
  private static final Logger LOG = LoggerFactory.getLogger(DumpFile.class);
  private static final long RETRY_MILLIS = 5000;
  private static final String REFUSAL =
      "MISCONF Valkey is configured to save RDB snapshots, but it's currently unable to persist to"
          + " disk. Commands that may modify the data set are disabled, because this instance is"
          + " configured to report errors during writes if RDB snapshotting fails"
          + " (stop-writes-on-bgsave-error option). Please check the Valkey logs for details about"
          + " the RDB error.";

  private final Core core;
  private final Snapshots snapshots;
  private final Gate afterFailure = this::admitsAfterFailure;
  private @Nullable FileClaim claim;
  private volatile @Nullable Attempt running;
  private volatile boolean scheduled;
  private volatile boolean failed;

  /** Off until the start has succeeded, so that a half-loaded keyspace never replaces its file. */
  private volatile boolean savesOnClose;

  private volatile long savedMillis;
  private volatile long triedMillis;
  private volatile long savedChanges;
  private volatile long lastSeconds = -1;
  private long saves;

  DumpFile(Core core, Snapshots snapshots) {
    this.core = core;
    this.snapshots = snapshots;
    this.savedMillis = core.clock().millis();
  }

  /** Loads the file, if there is one, into a server that has not started yet. */
  public void load() throws IOException {
    if (Files.exists(path())) {
      new SnapshotLoader(core, false).loadFile(path());
    }
  }

  /** Stops the start if another server has the file. A directory that is read-only does not. */
  void claimIfInUse() throws FileClaim.TakenException {
    try {
      if (hasSavePoints()) {
        claim(path());
      }
    } catch (FileClaim.TakenException taken) {
      throw taken;
    } catch (IOException e) {
      LOG.warn(
          "Snapshots will fail, since nothing can be written beside {}: {}", path(), e.toString());
    }
  }

  /** Whether a SHUTDOWN with these options, in upper case, saves. */
  public boolean isSavedBy(Set<String> options) {
    return options.contains("SAVE") || (hasSavePoints() && !options.contains("NOSAVE"));
  }

  private boolean hasSavePoints() {
    return !core.config().get(Settings.SAVE).isEmpty();
  }

  boolean isLoading() {
    return snapshots.isLoading();
  }

  boolean isRunning() {
    return running != null;
  }

  long savedMillis() {
    return savedMillis;
  }

  void markSaved() {
    savedChanges = changes();
    scheduled = false;
  }

  /** The keyspace has been replaced, and a crash must not bring the old one back. */
  void refresh() {
    if (hasSavePoints()) {
      schedule();
    }
  }

  void schedule() {
    scheduled = true;
  }

  boolean start(Dispatcher locked) {
    return snapshots.start(locked, new Attempt());
  }

  /** Takes the place of a background save, if one is running. */
  boolean saveNow(Dispatcher locked) {
    Attempt earlier = running;
    if (earlier != null) {
      snapshots.cancel(earlier);
      earlier.giveUp();
    }
    return snapshots.takeNow(locked, new Attempt());
  }

  /** As {@link #saveNow}, but a keyspace that is still being loaded has nothing to lose. */
  public boolean saveToStop(Dispatcher locked) {
    return isLoading() || saveNow(locked);
  }

  public void setSavesOnClose(boolean savesOnClose) {
    this.savesOnClose = savesOnClose;
  }

  /** Says whether the last save worked or was not needed. */
  boolean close() {
    Set<String> options = core.config().get(SnapshotSettings.SHUTDOWN_ON_SIGTERM);
    boolean needless = !savesOnClose || !isSavedBy(options) || isLoading();
    boolean complete = needless || snapshots.takeAndWait(new Attempt());
    release();
    return complete;
  }

  /** Says whether a save was running or scheduled. */
  boolean cancel() {
    Attempt attempt = running;
    boolean any = attempt != null || scheduled;
    scheduled = false;
    if (attempt != null) {
      snapshots.cancel(attempt);
    }
    return any;
  }

  void tick(Dispatcher dispatcher) {
    if (!snapshots.isBusy() && (scheduled || isDue())) {
      snapshots.tryStart(dispatcher, new Attempt());
    }
  }

  void describe(Call call, Map<String, Object> fields) {
    fields.put("rdb_changes_since_last_save", changes() - savedChanges);
    fields.put("rdb_bgsave_in_progress", isRunning() ? 1 : 0);
    fields.put("rdb_last_save_time", savedMillis / 1000);
    fields.put("rdb_last_bgsave_status", failed ? "err" : "ok");
    fields.put("rdb_last_bgsave_time_sec", lastSeconds);
    fields.put(
        "rdb_current_bgsave_time_sec", isRunning() ? (call.nowMillis() - triedMillis) / 1000 : -1);
    fields.put("rdb_saves", saves);
  }

  private synchronized void release() {
    Draft.discard(claim);
    claim = null;
  }

  private Path path() {
    return core.config().get(Settings.DIR).resolve(core.config().get(DBFILENAME));
  }

  private synchronized Path claim(Path path) throws IOException {
    if (claim == null || !claim.file().equals(path)) {
      release();
      claim = FileClaim.take(path);
    }
    return path;
  }

  private long changes() {
    return core.stats().changes();
  }

  private boolean isDue() {
    long nowMillis = core.clock().millis();
    for (SavePoint point : core.config().get(Settings.SAVE)) {
      if ((nowMillis - savedMillis) / 1000 >= point.seconds()
          && changes() - savedChanges >= point.changes()) {
        return !failed || nowMillis - triedMillis >= RETRY_MILLIS;
      }
    }
    return false;
  }

  private void setFailed(boolean failed) {
    this.failed = failed;
    core.gates.set(afterFailure, failed);
  }

  private boolean admitsAfterFailure(Call call) {
    if (call.beginsWriting() && hasSavePoints() && core.config().get(STOP_WRITES_ON_BGSAVE_ERROR)) {
      throw new CommandError(REFUSAL);
    }
    return true;
  }

  private final class Attempt implements Snapshots.Target {
    private final Path path = path();
    private @Nullable Draft draft;
    private long changesAtStart;
    private boolean over;

    @Override
    public synchronized void begin(RecordWriter head) {
      scheduled = false;
      triedMillis = core.clock().millis();
      changesAtStart = changes();
      running = this;
      saves++;
    }

    @Override
    public synchronized FileChannel open() throws IOException {
      if (over) {
        throw new Snapshots.CancelledException();
      }
      draft = new Draft(claim(path));
      return draft.channel();
    }

    @Override
    public synchronized void complete() throws IOException {
      if (!over) {
        requireNonNull(draft).commit();
        savedChanges = changesAtStart;
        savedMillis = core.clock().millis();
        lastSeconds = (savedMillis - triedMillis) / 1000;
        setFailed(false);
        LOG.info("Saved the snapshot in {} ms", savedMillis - triedMillis);
        giveUp();
      }
    }

    @Override
    public synchronized void fail(IOException cause) {
      if (!over && !(cause instanceof Snapshots.CancelledException)) {
        LOG.error("The snapshot {} was not saved: {}", path, cause.toString());
        setFailed(true);
      }
      giveUp();
    }

    /** After this the attempt touches neither the file nor its draft. */
    synchronized void giveUp() {
      if (!over) {
        over = true;
        Draft.discard(draft);
        running = null;
      }
    }
  }
}
