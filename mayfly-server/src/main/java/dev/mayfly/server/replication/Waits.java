package dev.mayfly.server.replication;

import dev.mayfly.server.aof.AppendOnlyLog;
import dev.mayfly.server.aof.LogSettings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Timers;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.resp.RespWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Clients that wait until all writes so far have reached replicas, or disks. Thread-safe. */
final class Waits {
  private final Core core;
  private final Replicas replicas;
  private final AppendOnlyLog log;
  private final Set<Wait> waiting = ConcurrentHashMap.newKeySet();

  Waits(Core core, Replicas replicas) {
    this.core = core;
    this.replicas = replicas;
    this.log = core.service(AppendOnlyLog.class);
  }

  void waitForReplicas(Call call) {
    if (core.isReplica()) {
      throw CommandError.of(
          "WAIT cannot be used with replica instances. Please also note that if a replica is"
              + " configured to be writable (which is not the default) writes to replicas are just"
              + " local and are not propagated.");
    }
    begin(call, new Wait(call.session(), false, 0, call.longArg(1)), 2);
  }

  void waitForDisks(Call call) {
    long local = call.longArg(1, 0, 1);
    long wanted = call.longArg(2, 0, Long.MAX_VALUE, "value is out of range, must be positive");
    if (core.isReplica()) {
      throw CommandError.of(
          "WAITAOF cannot be used with replica instances. Please also note that writes to replicas"
              + " are just local and are not propagated.");
    }
    if (local > 0 && !core.config().get(LogSettings.APPENDONLY)) {
      throw CommandError.of(
          "WAITAOF cannot be used when numlocal is set but appendonly is disabled.");
    }
    begin(call, new Wait(call.session(), true, local, wanted), 3);
  }

  /** A replica or the log has come further. */
  void check() {
    for (Wait wait : waiting) {
      if (wait.isOver()) {
        wait.end(wait::report);
      }
    }
  }

  void failAll() {
    waiting.forEach(wait -> wait.end(reply -> reply.error(Replication.UNBLOCKED)));
  }

  private void begin(Call call, Wait wait, int timeoutIndex) {
    long timeoutMillis =
        call.longArg(
            timeoutIndex,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            "timeout is not an integer or out of range");
    if (timeoutMillis < 0 || timeoutMillis > Long.MAX_VALUE - call.nowMillis()) {
      throw CommandError.of(timeoutMillis < 0 ? "timeout is negative" : "timeout is out of range");
    }
    if (wait.isOver() || call.parent() != null) {
      wait.report(call.reply());
      return;
    }
    call.session().detach(Wait.class);
    call.session().attach(Wait.class, () -> wait);
    call.session().suspend();
    waiting.add(wait);
    if (core.isReplica()) { // the role has changed meanwhile, too early to find this wait
      failAll();
      return;
    }
    if (timeoutMillis > 0) {
      wait.timer =
          core.timers().schedule(call.nowMillis() + timeoutMillis, _ -> wait.end(wait::report));
    }
    if (wait.wantedReplicas > 0) {
      replicas.requestAcknowledgements();
    }
    if (wait.wantedLocally > 0) {
      log.syncSoon(this::check);
    }
    check();
  }

  private final class Wait implements Session.Attachment {
    private final Session session;
    private final boolean forDisks;
    private final long wantedLocally;
    private final long wantedReplicas;
    private final long streamOffset = replicas.backlog.endOfEffects();
    private final long logOffset = log.offset();
    private volatile Timers.@Nullable Timer timer;

    Wait(Session session, boolean forDisks, long wantedLocally, long wantedReplicas) {
      this.session = session;
      this.forDisks = forDisks;
      this.wantedLocally = wantedLocally;
      this.wantedReplicas = wantedReplicas;
    }

    boolean isOver() {
      return replicasThere() >= wantedReplicas && (wantedLocally == 0 || log.hasSynced(logOffset));
    }

    void report(Reply reply) {
      if (forDisks) {
        reply.array(2);
        reply.integer(log.hasSynced(logOffset));
      }
      reply.integer(replicasThere());
    }

    void end(Consumer<Reply> answer) {
      if (waiting.remove(this)) {
        release();
        session.resume(RespWriter.encode(session.resp3, answer));
      }
    }

    @Override
    public void release() {
      waiting.remove(this);
      Timers.Timer pending = timer;
      if (pending != null) {
        pending.cancel();
      }
    }

    private int replicasThere() {
      return replicas.countOnline(
          replica -> (forDisks ? replica.synced : replica.acknowledged) >= streamOffset);
    }
  }
}
