package dev.mayfly.server.scripting;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Gate;
import dev.mayfly.server.resp.Args;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks in on the running script from the VM's periodic hook. Once the script is past {@code
 * busy-reply-threshold}, other clients are answered BUSY and may kill it. Those of the script's own
 * event loop are served from inside the hook.
 */
final class Watchdog {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final long SERVING_INTERVAL_NANOS = 1_000_000;
  private static final long LOAD_LIMIT_MILLIS = 500;
  private static final Gate SHUTTING_DOWN =
      _ -> {
        throw CommandError.of("The server is shutting down.");
      };

  /** A script past the threshold, as other threads may see it. */
  record Busy(Script script, Args command, long startNanos) {
    CommandError refusal() {
      return new CommandError(
          "BUSY Valkey is busy running a script. You can only call "
              + script.kind().command
              + " KILL or SHUTDOWN NOSAVE.");
    }
  }

  private final Core core;
  private final Gate gate = this::admits;

  // With neither set, what runs is a library's top level.
  private @Nullable Call call;
  private @Nullable Script script;

  private boolean timed;
  private long startNanos;
  private long servedNanos;
  private boolean wrote;
  private volatile @Nullable Busy busy;
  private volatile boolean killed;

  Watchdog(Core core) {
    this.core = core;
  }

  void begin(Call running, Script started) {
    call = running;
    script = started;
  }

  void end() {
    if (busy != null) {
      synchronized (this) {
        busy = null;
        killed = false;
      }
      core.gates.set(gate, false);
    }
    call = null;
    script = null;
    timed = false;
    wrote = false;
  }

  @Nullable Busy busy() {
    return busy;
  }

  boolean hasWritten() {
    return wrote;
  }

  /** Makes the script unkillable, unless it has just been killed. */
  void beforeWrite() {
    if (busy == null) {
      wrote = true;
      return;
    }
    synchronized (this) {
      stopIfKilled();
      wrote = true;
    }
  }

  /** SCRIPT KILL and FUNCTION KILL, on any thread. */
  synchronized void kill(Script.Kind kind) {
    Busy target = busy;
    if (target == null) {
      throw new CommandError("NOTBUSY No scripts in execution right now.");
    }
    if (wrote) {
      throw new CommandError(
          "UNKILLABLE Sorry the script already executed write commands against the dataset. You can"
              + " either wait the script termination or kill the server in a hard way using the"
              + " SHUTDOWN NOSAVE command.");
    }
    if (target.script.kind() != kind) {
      throw target.refusal();
    }
    killed = true;
  }

  /** The VM's hook. Time counts from its first call, so that a short script reads no clock. */
  void poll() {
    long now = System.nanoTime();
    if (!timed) {
      timed = true;
      startNanos = now;
    }
    long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(now - startNanos);
    if (call == null || script == null) {
      if (elapsedMillis > LOAD_LIMIT_MILLIS) {
        throw fatal("FUNCTION LOAD timeout");
      }
      return;
    }
    long thresholdMillis = core.config().get(Settings.BUSY_REPLY_THRESHOLD);
    if (elapsedMillis < thresholdMillis) {
      return;
    }
    if (core.shutdown().isDone()) {
      if (wrote) {
        disownWrites(call);
      }
      throw fatal("Script stopped because the server is shutting down.");
    }
    if (busy == null && thresholdMillis > 0) {
      LOG.warn(
          "A script has run for {} ms. {} KILL can stop it unless it has written.",
          elapsedMillis,
          script.kind().command);
      busy = new Busy(script, call.args().copy(), startNanos);
      servedNanos = startNanos;
      core.gates.add(gate);
    }
    if (busy != null && now - servedNanos >= SERVING_INTERVAL_NANOS) {
      servedNanos = now;
      call.dispatcher().serveOthers();
    }
    stopIfKilled();
  }

  /** The writes cannot be undone, so no file, replica or client may learn of them. */
  private void disownWrites(Call running) {
    core.markHalfChanged();
    core.gates.add(SHUTTING_DOWN);
    running.session().kill(); // a transaction's reply would acknowledge its earlier writes
  }

  private void stopIfKilled() {
    if (killed) {
      throw fatal("Script killed by user with " + requireNonNull(script).kind().command + " KILL.");
    }
  }

  private boolean admits(Call other) {
    Busy current = busy;
    if (current != null && other.parent() == null && !isAllowedWhileBusy(other)) {
      throw current.refusal();
    }
    return true;
  }

  private static boolean isAllowedWhileBusy(Call other) {
    if (other.command().name().equals("shutdown")) {
      return IntStream.range(1, other.argc()).anyMatch(i -> other.arg(i).is("NOSAVE"));
    }
    return other.command().has(Flag.ALLOW_BUSY);
  }

  private static LuaError fatal(String message) {
    return LuaError.fatal(LuaString.of(message));
  }
}
