package dev.mayfly.server.aof;

import static dev.mayfly.server.aof.LogSettings.APPENDFILENAME;
import static dev.mayfly.server.aof.LogSettings.APPENDONLY;
import static dev.mayfly.server.aof.LogSettings.AUTO_AOF_REWRITE_MIN_SIZE;
import static dev.mayfly.server.aof.LogSettings.AUTO_AOF_REWRITE_PERCENTAGE;
import static java.util.Objects.requireNonNull;

import dev.mayfly.server.aof.Manifest.Part;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.journal.Journal;
import dev.mayfly.server.rdb.RecordWriter;
import dev.mayfly.server.snapshot.DumpFile;
import dev.mayfly.server.snapshot.Snapshots;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the log on and off, and rewrites it: a snapshot becomes the new base, and the effects after
 * its instant go to a new increment. Its monitor is taken after the shards' locks, never before.
 */
public final class AppendOnlyLog {
  private enum State {
    OFF,
    /** Effects go to an increment that is worth nothing until its base is there. */
    AWAITING_BASE,
    ON
  }

  private static final Logger LOG = LoggerFactory.getLogger(AppendOnlyLog.class);
  private static final long RETRY_MILLIS = 5000;

  private final Core core;
  private final Config config;
  private final Snapshots snapshots;
  private final Journal journal;
  private final LogWriter writer = new LogWriter();
  private final Syncer syncer;
  private volatile State state = State.OFF;
  private final AtomicReference<@Nullable Rewrite> rewrite = new AtomicReference<>();
  private volatile boolean requested;
  private volatile boolean started;
  private volatile long retryAfterMillis;
  private volatile long baseBytes;
  private volatile long writtenAtBase;
  private @Nullable LogFiles files;
  private long rewrites;

  private AppendOnlyLog(Core core) {
    this.core = core;
    this.config = core.config();
    this.snapshots = core.service(Snapshots.class);
    this.journal = core.service(Journal.class);
    this.syncer = new Syncer(core, writer);
  }

  public static void install(Core core) {
    AppendOnlyLog log = core.provide(AppendOnlyLog.class, new AppendOnlyLog(core));
    core.commands()
        .group(Group.SERVER)
        .add(
            "bgrewriteaof",
            1,
            "",
            "Rewrites the append-only log in the background.",
            log::bgrewriteaof)
        .flags(Flag.ADMIN, Flag.NOSCRIPT, Flag.NO_ASYNC_LOADING, Flag.ALL_SHARDS);
    core.info().add("Persistence", log::describe);
    core.onStart.add(() -> log.started = true);
    core.ticks.add(log::tick);
    core.onClose.add(log::close);
    core.config()
        .watch(
            APPENDONLY,
            on -> {
              if (!on) {
                log.stop();
              }
            });
  }

  /**
   * Fills a server that has not started yet: from the log if it is on and exists, else from the
   * snapshot.
   */
  public void load() throws IOException {
    DumpFile dump = core.service(DumpFile.class);
    if (!config.get(APPENDONLY)) {
      dump.load();
    } else if (files().paths().isEmpty()) {
      files().requireNoOrphans();
      Path singleFile = config.get(Settings.DIR).resolve(config.get(APPENDFILENAME));
      if (Files.exists(singleFile)) {
        new LogLoader(core).load(List.of(singleFile));
      } else {
        dump.load();
      }
      if (!rewriteAndWait()) {
        throw new IOException("Cannot create the log in " + LogFiles.directory(config));
      }
    } else {
      new LogLoader(core).load(files().paths());
      record(files().lastIncrement());
      measureBase();
      state = State.ON;
    }
  }

  public boolean isOn() {
    return state == State.ON;
  }

  /** The place in the log after all effects so far. */
  public long offset() {
    return writer.appended();
  }

  public boolean hasSynced(long offset) {
    return isOn() && writer.synced() >= offset;
  }

  /** Syncs soon, whatever {@code appendfsync} says, and then tells {@code listener}. */
  public void syncSoon(Runnable listener) {
    syncer.setOnSync(listener);
    syncer.hurry();
  }

  /** Stops logging and leaves the files. If the setting is still on, a new log is begun soon. */
  public synchronized void stop() {
    Rewrite running = rewrite.get();
    if (running != null && state != State.OFF) {
      running.abandoned = true;
      snapshots.cancel(running);
    }
    journal.detach(writer);
    syncer.stop();
    state = State.OFF;
  }

  private void bgrewriteaof(Call call) {
    if (rewrite.get() != null) {
      throw CommandError.of("Background append only file rewriting already in progress");
    }
    if (call.parent() != null || snapshots.isBusy() || !startRewrite()) {
      requested = true;
      call.reply().status("Background append only file rewriting scheduled");
    } else {
      call.reply().status("Background append only file rewriting started");
    }
  }

  private void tick(Dispatcher dispatcher) {
    Rewrite current = rewrite.get();
    if (current != null) {
      current.startIfPrepared(dispatcher);
    } else if (!snapshots.isBusy()
        && (requested
            || ((lacksBase() || hasOutgrownBase()) && core.clock().millis() >= retryAfterMillis))) {
      startRewrite();
    }
  }

  /** Says whether no other had been started. */
  private boolean startRewrite() {
    Rewrite fresh = new Rewrite();
    if (!rewrite.compareAndSet(null, fresh)) {
      return false;
    }
    requested = false;
    syncer.execute(
        () -> {
          fresh.prepare();
          core.timers().soon(fresh::startIfPrepared);
        });
    return true;
  }

  /** For a server whose loops do not run. */
  private boolean rewriteAndWait() {
    Rewrite fresh = new Rewrite();
    rewrite.set(fresh);
    fresh.prepare();
    return fresh.prepared && snapshots.takeAndWait(fresh);
  }

  private boolean lacksBase() {
    return started && config.get(APPENDONLY) && state != State.ON;
  }

  private boolean hasOutgrownBase() {
    int percentage = config.get(AUTO_AOF_REWRITE_PERCENTAGE);
    return isOn()
        && percentage > 0
        && bytes() > config.get(AUTO_AOF_REWRITE_MIN_SIZE)
        && bytes() - baseBytes >= baseBytes * (percentage / 100.0);
  }

  private long bytes() {
    return baseBytes + writer.written() - writtenAtBase;
  }

  private void measureBase() throws IOException {
    writtenAtBase = writer.written();
    baseBytes = files().bytes();
  }

  private synchronized LogFiles files() throws IOException {
    if (files == null) {
      files = new LogFiles(config);
    }
    return files;
  }

  /** While nothing is logged, the next rewrite follows a change of {@code dir}. */
  private synchronized void releaseMovedFiles() {
    if (files != null
        && state == State.OFF
        && !files.directory().equals(LogFiles.directory(config))) {
      Draft.discard(files);
      files = null;
    }
  }

  private void record(Path increment) throws IOException {
    writer.continueIn(increment);
    syncer.start();
    journal.attach(writer);
  }

  private void describe(Call call, Map<String, Object> fields) {
    fields.put("aof_enabled", config.get(APPENDONLY) ? 1 : 0);
    fields.put("aof_rewrite_in_progress", rewrite.get() != null ? 1 : 0);
    fields.put(
        "aof_rewrite_scheduled", rewrite.get() == null && (requested || lacksBase()) ? 1 : 0);
    fields.put("aof_last_bgrewrite_status", retryAfterMillis == 0 ? "ok" : "err");
    fields.put("aof_rewrites", rewrites);
    fields.put("aof_last_write_status", syncer.hasFailed() ? "err" : "ok");
    if (config.get(APPENDONLY)) {
      fields.put("aof_current_size", bytes());
      fields.put("aof_base_size", baseBytes);
      fields.put("aof_buffer_length", writer.appended() - writer.written());
    }
  }

  private void close() {
    snapshots.stop();
    syncer.close();
    if (lacksBase() && !snapshots.isLoading() && !rewriteAndWait()) {
      core.shutdown().obtrudeValue(false);
    }
    stop();
    Draft.discard(files);
  }

  /**
   * All that waits for the disk is done before its instant or after it, and not under the locks.
   */
  private final class Rewrite implements Snapshots.Target {
    private final List<Part> parts = new ArrayList<>();
    private volatile boolean prepared;
    private @Nullable Draft base;
    private boolean logs;
    private boolean abandoned;

    /** Adds an empty increment to the log, and leaves little of the one before it to be synced. */
    void prepare() {
      try {
        synchronized (AppendOnlyLog.this) {
          rewrites++;
          releaseMovedFiles();
          parts.add(files().nextBase());
          logs = config.get(APPENDONLY);
          if (logs) {
            parts.add(files().createIncrement());
          }
          if (logs && isOn()) {
            files().add(parts.getLast());
          }
        }
        writer.sync();
        prepared = true;
      } catch (IOException e) {
        fail(e);
      }
    }

    /** For the loop that runs the ticks and timers. */
    void startIfPrepared(Dispatcher unlocked) {
      if (prepared) {
        snapshots.tryStart(unlocked, this);
      }
    }

    @Override
    public void begin(RecordWriter head) throws IOException {
      synchronized (AppendOnlyLog.this) {
        if (abandoned || logs != config.get(APPENDONLY)) {
          throw new Snapshots.CancelledException();
        }
        prepared = false;
        head.property("aof-base", 1);
        if (logs) {
          record(files().path(parts.getLast()));
          state = isOn() ? State.ON : State.AWAITING_BASE;
        }
      }
    }

    @Override
    public FileChannel open() throws IOException {
      base = new Draft(files().path(parts.getFirst()));
      return base.channel();
    }

    @Override
    public void complete() throws IOException {
      requireNonNull(base).commit();
      synchronized (AppendOnlyLog.this) {
        if (!abandoned) {
          files().replaceWith(List.copyOf(parts));
          measureBase();
          state = state == State.OFF ? State.OFF : State.ON;
          retryAfterMillis = 0;
        }
        rewrite.set(null);
      }
    }

    @Override
    public void fail(IOException cause) {
      prepared = false;
      Draft.discard(base);
      synchronized (AppendOnlyLog.this) {
        if (!(cause instanceof Snapshots.CancelledException)) {
          LOG.error("The log was not rewritten: {}", cause.toString());
          retryAfterMillis = core.clock().millis() + RETRY_MILLIS;
        }
        rewrite.set(null);
        if (state == State.AWAITING_BASE) {
          stop();
        }
      }
    }
  }
}
