package dev.mayfly.server.replication;

import dev.mayfly.server.clients.Pause;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.replication.ReplicationSettings.Address;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** FAILOVER: writes pause until a replica has them all, and then the two servers change roles. */
final class Failover {
  /** INFO shows these names, spelt as settings are. */
  enum State {
    NO_FAILOVER,
    WAITING_FOR_SYNC,
    FAILOVER_IN_PROGRESS
  }

  private record Plan(@Nullable Address target, long deadlineMillis, boolean forced) {}

  private static final Logger LOG = LoggerFactory.getLogger(Failover.class);
  private static final long POLL_NANOS = 1_000_000;
  private static final long NEVER = Long.MAX_VALUE;

  private final Replication replication;
  private final AtomicReference<State> state = new AtomicReference<>(State.NO_FAILOVER);
  private volatile boolean aborted;

  Failover(Replication replication) {
    this.replication = replication;
  }

  /** It is over once the new primary has accepted, although its thread has yet to notice. */
  State state() {
    PrimaryLink link = replication.link();
    return link != null && link.firstAnswer.getNow(false) ? State.NO_FAILOVER : state.get();
  }

  void command(Call call) {
    if (call.argc() == 2 && call.arg(1).is("ABORT")) {
      if (state() == State.NO_FAILOVER) {
        throw CommandError.of("No failover in progress.");
      }
      aborted = true;
      RoleCommands.replyAfter(replication, call, () -> {});
      return;
    }
    Plan plan = parse(call);
    check(plan);
    if (!state.compareAndSet(State.NO_FAILOVER, State.WAITING_FOR_SYNC)) {
      throw CommandError.of("FAILOVER already in progress.");
    }
    aborted = false;
    replication.core.service(Pause.class).setFailingOver(true);
    replication.later(() -> run(plan));
    call.reply().ok();
  }

  private static Plan parse(Call call) {
    Address target = null;
    long deadlineMillis = NEVER;
    boolean forced = false;
    for (int at = 1; at < call.argc(); at++) {
      if (call.arg(at).is("TIMEOUT") && at + 1 < call.argc() && deadlineMillis == NEVER) {
        long timeoutMillis = call.longArg(++at);
        if (timeoutMillis <= 0) {
          throw CommandError.of("FAILOVER timeout must be greater than 0");
        }
        deadlineMillis = call.nowMillis() + Math.min(timeoutMillis, NEVER / 2);
      } else if (call.arg(at).is("TO") && at + 2 < call.argc() && target == null) {
        target =
            new Address(
                call.arg(++at).toString(),
                (int) call.longArg(++at, 0, ReplicationSettings.MAX_PORT));
      } else if (call.arg(at).is("FORCE") && !forced) {
        forced = true;
      } else {
        throw CommandError.syntax();
      }
    }
    return new Plan(target, deadlineMillis, forced);
  }

  private void check(Plan plan) {
    if (replication.core.isReplica()) {
      throw CommandError.of("FAILOVER is not valid when server is a replica.");
    }
    if (replication.replicas.all().isEmpty()) {
      throw CommandError.of("FAILOVER requires connected replicas.");
    }
    if (plan.forced && (plan.target == null || plan.deadlineMillis == NEVER)) {
      throw CommandError.of(
          "FAILOVER with force option requires both a timeout and target HOST and IP.");
    }
    if (plan.target != null) {
      Replica target =
          replication.replicas.all().stream()
              .filter(replica -> addressOf(replica).equals(plan.target))
              .findFirst()
              .orElseThrow(
                  () -> CommandError.of("FAILOVER target HOST and PORT is not a replica."));
      if (target.state != Replica.State.ONLINE) {
        throw CommandError.of("FAILOVER target replica is not online.");
      }
    }
    if (replication.replicas.countOnline(_ -> true) == 0) {
      throw CommandError.of("FAILOVER requires an online replica.");
    }
  }

  private void run(Plan plan) {
    Core core = replication.core;
    try {
      Replication.underAllLocks(core, _ -> {}); // waits for the writes that were under way
      Address target = awaitReplica(plan);
      if (target == null) {
        LOG.warn("The failover was given up before a replica had caught up");
        return;
      }
      state.set(State.FAILOVER_IN_PROGRESS);
      PrimaryLink link = replication.follow(target, true);
      while (!link.firstAnswer.isDone() && goesOn()) {
        LockSupport.parkNanos(POLL_NANOS);
      }
      if (!link.firstAnswer.getNow(false)) {
        LOG.warn("The failover was given up, since {} did not take over", target);
        replication.promote();
      }
    } finally {
      core.service(Pause.class).setFailingOver(false);
      state.set(State.NO_FAILOVER);
    }
  }

  private @Nullable Address awaitReplica(Plan plan) {
    // Valkey's answer leaves out the request that it answers.
    long end = replication.backlog.end();
    for (boolean asked = false; goesOn(); asked = true) {
      List<Replica> candidates =
          replication.replicas.in(Replica.State.ONLINE).stream()
              .filter(replica -> plan.target == null || plan.target.equals(addressOf(replica)))
              .toList();
      for (Replica replica : candidates) {
        if (replica.acknowledged >= end) {
          return addressOf(replica);
        }
      }
      if (candidates.isEmpty() && !plan.forced) {
        return null; // none can come back, since PSYNC is refused meanwhile
      }
      if (!asked) {
        replication.replicas.requestAcknowledgements();
      }
      if (replication.core.clock().millis() >= plan.deadlineMillis) {
        return plan.forced ? plan.target : null;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return null;
  }

  private boolean goesOn() {
    return !aborted && !replication.core.shutdown().isDone();
  }

  private static Address addressOf(Replica replica) {
    return new Address(replica.address, replica.port);
  }
}
