package dev.mayfly.server.clients;

import dev.mayfly.engine.Accessor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Gate;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Timers;
import dev.mayfly.server.core.Transaction;
import dev.mayfly.server.core.Transaction.Queued;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CLIENT PAUSE: holds back writes, or all commands, until a time. Meanwhile nothing expires or is
 * evicted, so the data stands still; dead keys are only hidden.
 */
public final class Pause implements Gate {
  private enum Verdict {
    RUNS,
    WAITS,
    NOT_KNOWN_YET
  }

  private final Core core;
  private final Set<Session> waiting = ConcurrentHashMap.newKeySet();
  private volatile long untilMillis;
  private volatile boolean holdsReads;
  private volatile boolean failingOver;
  private volatile boolean stopping;
  private Timers.@Nullable Timer timer;

  private Pause(Core core) {
    this.core = core;
  }

  public static void install(Core core) {
    Pause pause = core.provide(Pause.class, new Pause(core));
    // With every shard locked, no write is under way when the reply goes out.
    ClientCommands.declare(
            core,
            "pause",
            -3,
            "milliseconds [WRITE | ALL]",
            "Holds back commands for a time.",
            pause::pause)
        .flags(Flag.ADMIN, Flag.ALL_SHARDS);
    ClientCommands.declare(
            core,
            "unpause",
            2,
            "",
            "Ends a pause.",
            call -> {
              pause.end();
              call.reply().ok();
            })
        .flags(Flag.ADMIN);
    core.info().add("Clients", pause::fillInfo);
  }

  /** Holds back writes for a failover, whatever CLIENT PAUSE and CLIENT UNPAUSE do meanwhile. */
  public synchronized void setFailingOver(boolean failingOver) {
    this.failingOver = failingOver;
    apply();
  }

  /** The same for a shutdown. */
  public synchronized void setStopping(boolean stopping) {
    this.stopping = stopping;
    apply();
  }

  /** A pause that is on is never shortened or weakened by this. */
  private synchronized void begin(long endMillis, boolean includingReads) {
    holdsReads = holdsReads || includingReads;
    if (endMillis > untilMillis) {
      cancelTimer();
      untilMillis = endMillis;
      timer = core.timers().schedule(endMillis, dispatcher -> endIfDue());
    }
    apply();
  }

  private synchronized void end() {
    cancelTimer();
    untilMillis = 0;
    holdsReads = false;
    apply();
  }

  private boolean isOn() {
    return untilMillis != 0 || failingOver || stopping;
  }

  private void apply() {
    core.gates.set(this, isOn());
    core.store().setPaused(isOn());
    waiting.clear(); // those still held come back with their next try
  }

  @Override
  public boolean admits(Call call) {
    Session session = call.session();
    if (call.parent() != null || session.role != Session.Role.NORMAL) {
      return true;
    }
    Verdict verdict = holdsReads || waiting.contains(session) ? Verdict.WAITS : judge(call);
    if (verdict == Verdict.WAITS) {
      waiting.add(session);
    }
    return verdict == Verdict.RUNS;
  }

  /** A script that declares no writes may run, but only the locks let us look one up. */
  private Verdict judge(Call call) {
    List<Queued> writes = possibleWrites(call);
    if (writes.isEmpty()) {
      return Verdict.RUNS;
    }
    if (!writes.stream().allMatch(write -> write.command().sometimesOnlyReads())) {
      return Verdict.WAITS;
    }
    Accessor accessor = call.accessor();
    if (!accessor.tryLock(core.store().allShards(), accessor.nowMillis())) {
      return Verdict.NOT_KNOWN_YET;
    }
    try {
      return writes.stream().allMatch(write -> write.command().onlyReads(write.args()))
          ? Verdict.RUNS
          : Verdict.WAITS;
    } finally {
      accessor.unlock();
    }
  }

  private static List<Queued> possibleWrites(Call call) {
    Transaction transaction = call.session().transaction;
    Stream<Queued> requests =
        transaction != null && call.command().name().equals("exec")
            ? transaction.queue().stream()
            : Stream.of(new Queued(call.command(), call.args()));
    return requests
        .filter(it -> it.command().has(Flag.WRITE) || it.command().has(Flag.MAY_REPLICATE))
        .toList();
  }

  private void pause(Call call) {
    if (call.argc() > 4) {
      throw CommandError.subcommandSyntax(call);
    }
    boolean writesOnly = call.argc() == 4 && call.arg(3).is("WRITE");
    if (call.argc() == 4 && !writesOnly && !call.arg(3).is("ALL")) {
      throw CommandError.of("CLIENT PAUSE mode must be WRITE or ALL");
    }
    long millis =
        call.longArg(
            2, Long.MIN_VALUE, Long.MAX_VALUE, "timeout is not an integer or out of range");
    if (millis < 0 || millis > Long.MAX_VALUE - call.nowMillis()) {
      throw CommandError.of(millis < 0 ? "timeout is negative" : "timeout is out of range");
    }
    begin(call.nowMillis() + millis, !writesOnly);
    call.reply().ok();
  }

  private synchronized void endIfDue() {
    if (core.clock().millis() >= untilMillis) {
      end();
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel();
    }
  }

  private String reason() {
    return stopping
        ? "shutdown_in_progress"
        : failingOver ? "failover_in_progress" : "client_pause";
  }

  private void fillInfo(Call call, Map<String, Object> fields) {
    boolean paused = isOn();
    long held = paused ? waiting.stream().filter(session -> !session.isKilled()).count() : 0;
    fields.merge("blocked_clients", held, (blocked, more) -> ((Number) blocked).longValue() + held);
    fields.put("paused_reason", paused ? reason() : "none");
    fields.put("paused_actions", !paused ? "none" : holdsReads ? "all" : "write");
    fields.put("paused_timeout_milliseconds", Math.max(0, untilMillis - call.nowMillis()));
  }
}
