package dev.mayfly.server.shutdown;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NO_MULTI;
import static dev.mayfly.server.core.Flag.STALE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.mayfly.server.clients.Pause;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.replication.Replication;
import dev.mayfly.server.replication.ReplicationSettings;
import dev.mayfly.server.resp.RespWriter;
import dev.mayfly.server.snapshot.DumpFile;
import dev.mayfly.server.snapshot.SnapshotSettings;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pauses writes, lets the replicas catch up, saves, and only then stops the server. Those steps
 * wait, so each attempt has a thread of its own. If the save fails, the server goes on.
 */
public final class Shutdown {
  private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);
  private static final Set<String> OPTIONS =
      Set.of("NOSAVE", "SAVE", "NOW", "FORCE", "SAFE", "FAILOVER", "ABORT");
  private static final String FAILED = "ERR Errors trying to SHUTDOWN. Check logs.";
  private static final long POLL_NANOS = 1_000_000;
  private static final long RETRY_MILLIS = 5000;
  private static final long LEAST_PATIENCE_MILLIS = 100;

  private final Core core;
  private final DumpFile file;
  private final Replication replication;

  /** The threads that wait for replicas. SHUTDOWN ABORT takes them out. */
  private final Set<Thread> waiting = ConcurrentHashMap.newKeySet();

  /** Held while an attempt uses the store, which must not be closed under it. */
  private final ReentrantLock storeInUse = new ReentrantLock();

  private int pauses;

  private Shutdown(Core core) {
    this.core = core;
    this.file = core.service(DumpFile.class);
    this.replication = core.service(Replication.class);
  }

  public static void install(Core core) {
    Shutdown shutdown = core.provide(Shutdown.class, new Shutdown(core));
    core.commands()
        .group(Group.SERVER)
        .add(
            "shutdown",
            -1,
            "[NOSAVE | SAVE] [NOW] [FORCE] [ABORT]",
            "Saves, if there are save points, and stops the server.",
            shutdown::command)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY)
        .alsoLocks(call -> shutdown.saves(options(call)) ? core.store().allShards() : 0);
    core.onClose.add(shutdown::awaitAttempts);
  }

  /** Stops as SHUTDOWN does. Nobody is there to hear of a failure, so it keeps trying. */
  public void insist() {
    while (!attempt(core.config().get(SnapshotSettings.SHUTDOWN_ON_SIGTERM), true)) {
      LOG.error("Not stopping yet, since writes would be lost. SHUTDOWN NOSAVE stops at once.");
      core.shutdown().copy().completeOnTimeout(false, RETRY_MILLIS, MILLISECONDS).join();
    }
  }

  private void command(Call call) {
    Set<String> options = options(call);
    boolean contradictory =
        (options.contains("ABORT") && options.size() > 1)
            || options.containsAll(Set.of("SAVE", "NOSAVE"));
    if (contradictory || !OPTIONS.containsAll(options)) {
      throw CommandError.syntax();
    }
    if (options.contains("ABORT")) {
      if (!waiting.removeIf(_ -> true)) {
        throw CommandError.of("No shutdown in progress.");
      }
      call.reply().ok();
      return;
    }
    Session session = call.session();
    session.suspend(); // success is answered by the end of the connection
    Thread.ofPlatform()
        .name("mayfly-stop")
        .start(
            () -> {
              if (!attempt(options, false)) {
                session.resume(RespWriter.encode(false, reply -> reply.error(FAILED)));
              }
            });
  }

  private static Set<String> options(Call call) {
    Set<String> options = new HashSet<>();
    for (int index = 1; index < call.argc(); index++) {
      options.add(call.arg(index).toString().toUpperCase(Locale.ROOT));
    }
    return options;
  }

  private boolean saves(Set<String> options) {
    return !options.contains("ABORT") && file.isSavedBy(options);
  }

  /**
   * Says whether the server is stopping. Then writes stay paused, so that none follows the save.
   */
  private boolean attempt(Set<String> options, boolean endsScripts) {
    pauseWrites(1);
    if (options.contains("NOW") || awaitReplicas()) {
      long patienceMillis = core.config().get(Settings.BUSY_REPLY_THRESHOLD);
      Optional<Boolean> saved =
          saves(options) ? underAllLocks(patienceMillis, file::saveToStop) : Optional.of(true);
      if (saved.orElse(false) || options.contains("FORCE")) {
        file.setSavesOnClose(false);
        core.shutdown().complete(true);
      } else if (saved.isEmpty() && endsScripts) {
        core.shutdown().complete(true); // closing ends the script, and saves if it still can
      }
    }
    if (core.shutdown().isDone()) {
      return true;
    }
    pauseWrites(-1);
    return false;
  }

  private synchronized void pauseWrites(int change) {
    pauses += change;
    core.service(Pause.class).setStopping(pauses > 0);
  }

  /** Says whether the wait ended otherwise than by SHUTDOWN ABORT. */
  private boolean awaitReplicas() {
    long seconds = core.config().get(ReplicationSettings.SHUTDOWN_TIMEOUT);
    long endMillis = core.clock().millis() + 1000 * seconds;
    if (seconds == 0 || !replication.hasReplicas()) {
      return true;
    }
    waiting.add(Thread.currentThread());
    underAllLocks(0, _ -> true); // waits for the writes that were under way
    replication.requestAcknowledgements();
    while (replication.hasLaggingReplicas()
        && waiting.contains(Thread.currentThread())
        && !core.shutdown().isDone()) {
      if (core.clock().millis() >= endMillis) {
        LOG.warn("A replica lacks some writes, and shutdown-timeout has passed");
        break;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return waiting.remove(Thread.currentThread());
  }

  /** Empty if the server is already stopping, or a script keeps the locks for too long. */
  private Optional<Boolean> underAllLocks(long patienceMillis, Predicate<Dispatcher> work) {
    long start = System.nanoTime();
    long patienceNanos = MILLISECONDS.toNanos(Math.max(patienceMillis, LEAST_PATIENCE_MILLIS));
    storeInUse.lock();
    try (Dispatcher dispatcher = new Dispatcher(core)) {
      while (!core.shutdown().isDone() && System.nanoTime() - start < patienceNanos) {
        if (dispatcher.accessor().tryLock(core.store().allShards(), core.clock().millis())) {
          try {
            return Optional.of(work.test(dispatcher));
          } finally {
            dispatcher.unlock();
          }
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
      return Optional.empty();
    } finally {
      storeInUse.unlock();
    }
  }

  @SuppressWarnings("LockNotBeforeTry")
  private void awaitAttempts() {
    storeInUse.lock();
    storeInUse.unlock();
  }
}
