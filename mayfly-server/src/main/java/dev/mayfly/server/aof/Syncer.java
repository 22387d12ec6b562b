package dev.mayfly.server.aof;

import dev.mayfly.server.aof.LogSettings.Fsync;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Gate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the promise of {@code appendfsync}: no reply leaves before its effects are written, and
 * with {@code always}, synced. While the log cannot be written, writes are refused.
 */
final class Syncer {
  private static final Logger LOG = LoggerFactory.getLogger(Syncer.class);

  private final Core core;
  private final LogWriter writer;
  private final Runnable barrier = this::beforeReplies;
  private final Gate afterFailure = this::admitsAfterFailure;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("mayfly-fsync").daemon().factory());
  private @Nullable ScheduledFuture<?> everySecond;
  private volatile Runnable onSync = () -> {};
  private volatile @Nullable IOException failure;

  Syncer(Core core, LogWriter writer) {
    this.core = core;
    this.writer = writer;
  }

  /** The writer has a new file. What the one before it still lacks is synced at once. */
  void start() {
    core.beforeReplies.add(barrier);
    if (thread.isShutdown()) {
      return;
    }
    if (everySecond == null) {
      everySecond = thread.scheduleWithFixedDelay(this::syncInBackground, 1, 1, TimeUnit.SECONDS);
    } else {
      hurry();
    }
  }

  /** Syncs what is left, and closes the writer. */
  void stop() {
    try {
      writer.sync();
    } catch (IOException e) {
      LOG.error("The end of the log was not written: {}", e.toString());
      if (core.shutdown().isDone()) {
        core.shutdown().obtrudeValue(false);
      }
    }
    core.beforeReplies.set(barrier, false);
    writer.close();
    setFailure(null);
  }

  /** Runs work that waits for the disk on the thread that syncs. */
  void execute(Runnable work) {
    thread.execute(work);
  }

  void close() {
    thread.close();
  }

  /** Syncs soon, for a client that waits for that. */
  void hurry() {
    thread.execute(() -> attempt(true));
  }

  void setOnSync(Runnable onSync) {
    this.onSync = onSync;
  }

  boolean hasFailed() {
    return failure != null;
  }

  private void beforeReplies() {
    if (core.config().get(LogSettings.APPENDFSYNC) != Fsync.ALWAYS) {
      try {
        if (failure == null) {
          writer.flush();
        }
      } catch (IOException e) {
        setFailure(e);
      }
      return;
    }
    try {
      writer.sync();
    } catch (IOException e) {
      // The replies cannot be taken back, and must not be sent.
      core.shutdown().complete(false);
      throw new UncheckedIOException("Stopping: appendfsync is always, and the log has failed", e);
    }
  }

  private void syncInBackground() {
    attempt(core.config().get(LogSettings.APPENDFSYNC) != Fsync.NO || writer.hasRetiredFiles());
  }

  private void attempt(boolean syncs) {
    try {
      writer.flush();
      if (syncs) {
        writer.sync();
      }
      setFailure(null);
      onSync.run();
    } catch (IOException e) {
      setFailure(e);
    }
  }

  private synchronized void setFailure(@Nullable IOException cause) {
    if (cause != null && failure == null) {
      LOG.error("Refusing writes until the log can be written again: {}", cause.toString());
    }
    failure = cause;
    core.gates.set(afterFailure, cause != null);
  }

  private boolean admitsAfterFailure(Call call) {
    IOException cause = failure;
    if (cause != null && call.beginsWriting()) {
      throw new CommandError("MISCONF Errors writing to the AOF file: " + cause.getMessage());
    }
    return true;
  }
}
