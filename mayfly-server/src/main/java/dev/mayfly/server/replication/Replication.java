package dev.mayfly.server.replication;

import static dev.mayfly.server.replication.ReplicationSettings.MIN_REPLICAS_MAX_LAG;
import static dev.mayfly.server.replication.ReplicationSettings.MIN_REPLICAS_TO_WRITE;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICAOF;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICA_READ_ONLY;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICA_SERVE_STALE_DATA;
import static dev.mayfly.server.replication.ReplicationSettings.REPL_BACKLOG_TTL;
import static dev.mayfly.server.replication.ReplicationSettings.REPL_PING_REPLICA_PERIOD;

import dev.mayfly.server.blocking.Blocking;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Gate;
import dev.mayfly.server.info.InfoCommand;
import dev.mayfly.server.journal.Journal;
import dev.mayfly.server.replication.ReplicationSettings.Address;
import dev.mayfly.server.snapshot.Snapshots;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This server's role. A change of role waits for the link's thread and for every lock, which no
 * event loop may do, so changes run one after another on a control thread.
 */
public final class Replication {
  static final String UNBLOCKED =
      "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)";
  private static final Logger LOG = LoggerFactory.getLogger(Replication.class);

  final Core core;
  final Replicas replicas;
  final Backlog backlog;
  final Follower follower;
  final Waits waits;
  final Failover failover = new Failover(this);
  private final Config config;
  private final Journal journal;
  private final ExecutorService control =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("mayfly-replication").daemon().factory());
  private final Gate asReplica = this::admitsAsReplica;
  private final Gate withFewReplicas = this::admitsWithFewReplicas;
  private final AtomicBoolean syncRequested = new AtomicBoolean();
  private volatile @Nullable PrimaryLink link;

  /** Whether this primary's effects go to the backlog. Guarded by every shard's lock. */
  private volatile boolean records;

  private long lastSecondNanos = System.nanoTime();
  private long seconds;
  private long lonelySeconds;

  private Replication(Core core) {
    this.core = core;
    this.config = core.config();
    this.journal = core.service(Journal.class);
    this.replicas = new Replicas(config);
    this.backlog = replicas.backlog;
    this.follower = new Follower(core, replicas);
    this.waits = new Waits(core, replicas);
  }

  public static void install(Core core) {
    Replication replication = core.provide(Replication.class, new Replication(core));
    RoleCommands.install(replication);
    SyncCommands.install(replication);
    core.ticks.add(_ -> replication.tick());
    core.onClose.add(replication::close);
    core.config()
        .watch(
            MIN_REPLICAS_TO_WRITE, count -> core.gates.set(replication.withFewReplicas, count > 0));
    core.config()
        .get(REPLICAOF)
        .ifPresent(
            primary -> {
              replication.actAsReplica(true);
              core.onStart.add(() -> replication.later(() -> replication.follow(primary, false)));
            });
  }

  static void underAllLocks(Core core, Consumer<Dispatcher> work) {
    try (Dispatcher dispatcher = new Dispatcher(core)) {
      dispatcher.accessor().lock(core.store().allShards(), dispatcher.beginBatch());
      try {
        work.accept(dispatcher);
      } finally {
        dispatcher.unlock();
      }
      dispatcher.drainOutbox();
    }
  }

  public boolean hasReplicas() {
    return !core.isReplica() && !replicas.all().isEmpty();
  }

  /** Whether a replica that acknowledges what it gets has yet to acknowledge some write. */
  public boolean hasLaggingReplicas() {
    long end = backlog.endOfEffects();
    return replicas.all().stream()
        .anyMatch(replica -> !replica.silent && replica.acknowledged < end);
  }

  public void requestAcknowledgements() {
    replicas.requestAcknowledgements();
  }

  /** The link to the primary, if this is a replica. */
  @Nullable PrimaryLink link() {
    return link;
  }

  boolean hasBacklog() {
    return records || follower.hasHistory;
  }

  void later(Runnable change) {
    control.execute(change);
  }

  /** Makes sure that the backlog gets all that follows. Every shard must be locked. */
  void keepBacklog() {
    if (!core.isReplica() && !records) {
      records = true;
      journal.attach(backlog);
    }
  }

  /** Becomes a replica of {@code primary}. For the control thread. */
  PrimaryLink follow(Address primary, boolean promotes) {
    stopLink();
    PrimaryLink next = new PrimaryLink(core, follower, primary, promotes);
    underAllLocks(
        core,
        dispatcher -> {
          if (!core.isReplica()) {
            journal.detach(backlog);
            follower.hasHistory = records;
            follower.database = 0;
            records = false;
            actAsReplica(true);
            core.service(Blocking.class).failAll(dispatcher, new CommandError(UNBLOCKED));
            waits.failAll();
          }
          link = next;
        });
    config.set(REPLICAOF, Optional.of(primary));
    LOG.info("This server is now a replica of {}", primary);
    next.start();
    return next;
  }

  /** Becomes a primary, under a new ID. For the control thread. */
  void promote() {
    stopLink();
    underAllLocks(
        core,
        _ -> {
          if (core.isReplica()) {
            link = null;
            backlog.rename(InfoCommand.randomId());
            replicas.disconnectAll();
            actAsReplica(false);
            if (follower.hasHistory) {
              keepBacklog();
            }
            follower.hasHistory = false;
            LOG.info("This server is now a primary");
          }
        });
    config.set(REPLICAOF, Optional.empty());
  }

  /** Starts a snapshot soon, if replicas are waiting for one. */
  void requestFullSync() {
    if (syncRequested.compareAndSet(false, true)) {
      later(this::startFullSync);
    }
  }

  private void startFullSync() {
    syncRequested.set(false);
    List<Replica> waiting = replicas.in(Replica.State.AWAITING_SNAPSHOT);
    follower.applying.lock();
    try (Dispatcher dispatcher = new Dispatcher(core)) {
      if (!waiting.isEmpty()) {
        FullSync sync = new FullSync(waiting, backlog, config.get(Settings.DIR), follower.database);
        core.service(Snapshots.class).tryStart(dispatcher, sync);
      }
    } finally {
      follower.applying.unlock();
    }
  }

  private void stopLink() {
    PrimaryLink old = link;
    if (old != null) {
      old.stop();
    }
  }

  private void actAsReplica(boolean isReplica) {
    core.setReplica(isReplica);
    backlog.setFollowing(isReplica);
    core.gates.set(asReplica, isReplica);
  }

  private void tick() {
    if (!hasBacklog()) {
      return;
    }
    if (!replicas.in(Replica.State.AWAITING_SNAPSHOT).isEmpty()) {
      requestFullSync();
    }
    if (System.nanoTime() - lastSecondNanos < TimeUnit.SECONDS.toNanos(1)) {
      return;
    }
    lastSecondNanos = System.nanoTime();
    replicas.checkHealth();
    if (++seconds % config.get(REPL_PING_REPLICA_PERIOD) == 0) {
      later(this::ping);
    }
    lonelySeconds = records && replicas.all().isEmpty() ? lonelySeconds + 1 : 0;
    if (config.get(REPL_BACKLOG_TTL) > 0 && lonelySeconds >= config.get(REPL_BACKLOG_TTL)) {
      lonelySeconds = 0;
      later(() -> underAllLocks(core, _ -> dropBacklog()));
    }
  }

  /** On the control thread, a ping cannot move the offset that a failover is waiting for. */
  private void ping() {
    if (records) {
      replicas.ping();
    }
  }

  private void dropBacklog() {
    if (records && replicas.all().isEmpty()) {
      records = false;
      journal.detach(backlog);
      backlog.restart(InfoCommand.randomId(), backlog.end());
    }
  }

  private boolean admitsAsReplica(Call call) {
    if (call.writes() && config.get(REPLICA_READ_ONLY)) {
      throw new CommandError("READONLY You can't write against a read only replica.");
    }
    PrimaryLink current = link;
    boolean isStale = current == null || current.state() != PrimaryLink.State.CONNECTED;
    if (isStale && !config.get(REPLICA_SERVE_STALE_DATA) && !call.command().has(Flag.STALE)) {
      throw new CommandError(
          "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.");
    }
    return true;
  }

  private boolean admitsWithFewReplicas(Call call) {
    if (call.beginsWriting()
        && !core.isReplica()
        && config.get(MIN_REPLICAS_MAX_LAG) > 0
        && replicas.countGood() < config.get(MIN_REPLICAS_TO_WRITE)) {
      throw new CommandError("NOREPLICAS Not enough good replicas to write.");
    }
    return true;
  }

  private void close() {
    control.close();
    stopLink();
  }
}
