package dev.mayfly.server.blocking;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Timers;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A blocked command. Its wait ends once, by whichever comes first: data, its timeout, CLIENT
 * UNBLOCK or the end of its session. Each of those holds this object's monitor, so an element is
 * never taken for a client that has been told otherwise.
 */
final class Waiter implements Session.Attachment {
  /** A place in a key's line, and perhaps the line itself. */
  private static final long HEAP_BYTES_PER_KEY = 200;

  private final Lines lines;
  private final Session session;
  private final Command command;
  private final Args args;
  private final Kind kind;
  private final long shards;
  private final boolean mindsLoss;
  private final List<Line.Place> places = new ArrayList<>(1);
  private final RespWriter reply = new RespWriter(128);
  private Timers.@Nullable Timer timer;
  private long heldBytes;
  private boolean waiting;
  private boolean askedAgain;

  /** {@code args} must own their bytes. */
  Waiter(Lines lines, Call call, Args args, Kind kind, boolean mindsLoss) {
    this.lines = lines;
    this.session = call.session();
    this.command = call.command();
    this.args = args;
    this.kind = kind;
    this.shards = call.accessor().lockedShards();
    this.mindsLoss = mindsLoss;
    reply.setResp3(session.resp3);
  }

  /** The shards that the command needs. */
  long shards() {
    return shards;
  }

  boolean mindsLoss() {
    return mindsLoss;
  }

  /** Whether the command would do something else now that a key is as it is. */
  boolean isConcernedBy(Key key) {
    return mindsLoss || (key.exists() && key.kind() == kind);
  }

  synchronized void begin(Timers timers, int firstKey, int endOfKeys, long deadlineMillis) {
    waiting = true;
    session.attach(Waiter.class, () -> this);
    session.suspend();
    heldBytes = args.heapBytes() + (endOfKeys - firstKey) * HEAP_BYTES_PER_KEY;
    session.hold(heldBytes);
    for (int index = firstKey; index < endOfKeys && !session.isKilled(); index++) {
      lines.join(this, session.database, args.get(index), places);
    }
    if (deadlineMillis != Timeouts.FOREVER) {
      timer = timers.schedule(deadlineMillis + 1, this::timeOut);
      lines.waitersWithTimeout.incrementAndGet();
    }
  }

  /** Runs the command again, under its locks. It replies, unless it asks to go on waiting. */
  synchronized void retry(Dispatcher dispatcher) {
    if (waiting && !session.isKilled() && !session.link().hasHungUp()) {
      askedAgain = false;
      session.standIn(
          () -> {
            long start = System.nanoTime();
            dispatcher.rerun(session, command, args, reply);
            if (!askedAgain) {
              finish(dispatcher, System.nanoTime() - start);
            }
          });
    }
  }

  /** Called from within {@link #retry}, by a command that has found nothing. */
  synchronized void keepWaiting() {
    askedAgain = true;
  }

  /** Says whether the command was still waiting. */
  synchronized boolean timeOut(Dispatcher by) {
    if (!waiting) {
      return false;
    }
    reply.nilArray();
    finish(by, 0);
    return true;
  }

  /** Says whether the command was still waiting. */
  synchronized boolean fail(Dispatcher by, CommandError error) {
    if (!waiting) {
      return false;
    }
    by.tally().countFailed(command, error);
    reply.error(error.text());
    finish(by, 0);
    return true;
  }

  @Override
  public synchronized void release() {
    if (waiting) {
      waiting = false;
      session.hold(-heldBytes);
      places.forEach(lines::leave);
      if (timer != null) {
        timer.cancel();
        lines.waitersWithTimeout.decrementAndGet();
      }
    }
  }

  private void finish(Dispatcher by, long nanos) {
    by.endWait(session, command, args, nanos);
    session.detach(Waiter.class);
    release();
    session.resume(reply.take());
  }
}
