package dev.mayfly.server.core;

import dev.mayfly.engine.evict.Evictor;
import dev.mayfly.engine.evict.Evictor.Room;
import dev.mayfly.engine.memory.PagePool;
import dev.mayfly.server.resp.Reply;
import org.jspecify.annotations.Nullable;

/**
 * What a dispatcher's call must pass before it may run: the session's state, the gates, and memory.
 */
final class Admission {
  /** Unwinds a handler so that room can be made while no lock is held. */
  static final class NeedsRoom extends RuntimeException {
    private static final long serialVersionUID = 1;

    NeedsRoom() {
      super(null, null, false, false);
    }
  }

  /** Less than at the top, since a transaction can repeat it many times with no check between. */
  private static final int NEGLIGIBLE_NESTED_BYTES = 512;

  private final Core core;
  private final Evictor evictor;
  private final Stopwatch stopwatch;
  private final Tally tally;

  Admission(Core core, Evictor evictor, Stopwatch stopwatch, Tally tally) {
    this.core = core;
    this.evictor = evictor;
    this.stopwatch = stopwatch;
    this.tally = tally;
  }

  /** Says whether the call can go on now, and throws if it is refused. */
  boolean admits(Call call) {
    Session session = call.session();
    Command command = call.command();
    if (!session.authenticated && !command.has(Flag.NO_AUTH) && core.sessions().needLogin()) {
      throw new CommandError("NOAUTH Authentication required.");
    }
    if (session.transaction != null && command.has(Flag.NO_MULTI)) {
      throw CommandError.of("Command '" + command.name() + "' not allowed inside a transaction");
    }
    if (session.subscribed && !session.resp3 && !command.has(Flag.WHILE_SUBSCRIBED)) {
      throw CommandError.of(
          "Can't execute '"
              + command.name()
              + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context");
    }
    return passesGates(call);
  }

  boolean passesGates(Call call) {
    boolean admitted = true;
    for (Gate gate : core.gates.all()) {
      admitted &= call.session().replaying || gate.admits(call);
    }
    return admitted;
  }

  /** Says whether the call can go on now, and throws if it is refused. */
  boolean makesRoom(Call call, long bytes) {
    if (bytes == Command.NO_DEMAND || call.session().replaying) {
      return true;
    }
    Room room = evictor.makeRoom(bytes, stopwatch.clockMillis());
    call.outOfMemory = room == Room.REFUSED;
    if (call.outOfMemory && call.command().has(Flag.DENYOOM)) {
      throw CommandError.outOfMemory();
    }
    return room != Room.LATER;
  }

  void reserve(Call call, long bytes) {
    long negligibleBytes = call.parent() == null ? PagePool.PAGE_BYTES : NEGLIGIBLE_NESTED_BYTES;
    if (bytes <= Math.max(negligibleBytes, call.reservedBytes)
        || call.session().replaying
        || evictor.hasRoom(bytes)) {
      return;
    }
    if (call.parent() == null) {
      call.reservedBytes = bytes;
      throw new NeedsRoom();
    }
    // Nothing may be evicted under a transaction or script, so room is made right after it.
    if (!evictor.mayOverdraw(bytes)) {
      throw CommandError.outOfMemory();
    }
    call.dispatcher().afterUnlock(() -> evictor.makeRoom(0, stopwatch.clockMillis()));
  }

  void refuse(Session session, @Nullable Command command, CommandError refusal, Reply reply) {
    CommandError error = refusal;
    if (command != null && command.name().equals("exec")) {
      session.endTransaction();
      error =
          new CommandError(
              "EXECABORT Transaction discarded because of: "
                  + refusal.text().replaceFirst("^ERR ", ""));
    } else if (session.transaction != null) {
      session.transaction.spoil();
    }
    tally.countRejected(command, error);
    reply.error(error.text());
  }
}
