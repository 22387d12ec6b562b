package dev.mayfly.server.core;

import dev.mayfly.server.resp.Args;
import org.jspecify.annotations.Nullable;

/**
 * A dispatcher's reading of the clocks. Each reading costs a fifth of a GET, so a run of one quick
 * command within a batch shares one: its calls are timed together and see the same time of day.
 */
final class Stopwatch {
  /** The time of day is read again once it is this stale. */
  private static final long MAX_CLOCK_AGE_NANOS = 20_000;

  private final Core core;
  private final Tally tally;
  private long clockMillis;
  private long clockReadNanos;
  private long lapNanos;
  private int calls;
  private @Nullable Session session;
  private @Nullable Command command;
  private @Nullable Args args;

  Stopwatch(Core core, Tally tally) {
    this.core = core;
    this.tally = tally;
  }

  long clockMillis() {
    return clockMillis;
  }

  long start() {
    lapNanos = System.nanoTime();
    readClock();
    return clockMillis;
  }

  void before(Command next) {
    if (calls > 0 && !next.equals(command)) {
      stop();
    }
  }

  void after(Session session, Command command, Args args) {
    this.session = session;
    this.command = command;
    this.args = args;
    session.commandCount++;
    calls++;
    if (!(command.has(Flag.FAST) || command.has(Flag.BRIEF)) || core.timesEachCall()) {
      stop();
    }
  }

  void stop() {
    if (calls == 0 || session == null || command == null || args == null) {
      return;
    }
    long start = lapNanos;
    lapNanos = System.nanoTime();
    report(session, command, args, calls, lapNanos - start);
    calls = 0;
    if (lapNanos - clockReadNanos > MAX_CLOCK_AGE_NANOS) {
      readClock();
    }
  }

  void report(Session session, Command command, Args args, int calls, long nanos) {
    tally.nanos[command.id] += nanos;
    for (Timing timing : core.timings.all()) {
      timing.timed(tally, session, command, args, calls, nanos);
    }
  }

  private void readClock() {
    clockMillis = core.clock().millis();
    clockReadNanos = lapNanos;
  }
}
