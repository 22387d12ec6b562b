package dev.mayfly.server.core;

import dev.mayfly.server.resp.Args;
import org.jspecify.annotations.Nullable;

/**
 * A dispatcher's reading of the clocks. Each reading costs a fifth of a GET, so a run of one quick
 * command within a batch shares one: its calls are timed together and see the same time of day. Of
 * a script's quick commands one in sixteen is timed, and the others count as taking as long.
 */
final class Stopwatch {
  /** The time of day is read again once it is this stale. */
  private static final long MAX_CLOCK_AGE_NANOS = 20_000;

  private static final int SAMPLE_INTERVAL = 16;

  /** A sample stands for other calls only if it is this short, so a pause is counted once. */
  private static final long MAX_SAMPLE_NANOS = 2_000;

  private static final long UNTIMED = Long.MIN_VALUE;

  private final short[] sampleNanos = new short[CommandTable.MAX_COMMANDS];
  private final byte[] untimedLeft = new byte[CommandTable.MAX_COMMANDS];
  private final Core core;
  private final Tally tally;
  private long clockMillis;
  private long clockReadNanos;
  private long lapNanos;
  private long nestedEndNanos;
  private int calls;
  private @Nullable Session session;
  private @Nullable Command command;
  private @Nullable Args args;

  Stopwatch(Core core, Tally tally) {
    this.core = core;
    this.tally = tally;
    this.nestedEndNanos = System.nanoTime();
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
    if (!isQuick(command)) {
      stop();
    }
  }

  /** A command that has blocked is reported when it ends, but the time so far is its own. */
  void afterBlocking(Command command) {
    stop();
    long start = lapNanos;
    start();
    tally.nanos[command.id] += lapNanos - start;
  }

  void afterWait(Session session, Command command, Args args, long nanos) {
    session.commandCount++;
    report(session, command, args, 1, nanos);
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

  /** Returns what {@link #afterNested} needs. */
  long beforeNested(Command outer, Command command) {
    if (outer.group() == Group.TRANSACTIONS) {
      return Math.max(lapNanos, nestedEndNanos); // nothing comes between its commands
    }
    if (untimedLeft[command.id] > 0 && isQuick(command)) {
      untimedLeft[command.id]--;
      return UNTIMED;
    }
    return System.nanoTime();
  }

  void afterNested(Session session, Command command, Args args, long start) {
    session.commandCount++;
    long nanos = sampleNanos[command.id];
    if (start != UNTIMED) {
      nestedEndNanos = System.nanoTime();
      nanos = nestedEndNanos - start;
      sampleNanos[command.id] = (short) nanos;
      untimedLeft[command.id] = (byte) (nanos <= MAX_SAMPLE_NANOS ? SAMPLE_INTERVAL - 1 : 0);
    }
    report(session, command, args, 1, nanos);
  }

  private boolean isQuick(Command command) {
    return command.isQuick() && !core.timesEachCall();
  }

  private void report(Session session, Command command, Args args, int calls, long nanos) {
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
