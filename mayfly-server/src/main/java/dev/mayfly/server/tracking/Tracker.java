package dev.mayfly.server.tracking;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Sessions;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.resp.RespWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One session's tracking, from ON to OFF. Any thread may invalidate through it. */
final class Tracker implements Session.Attachment {
  enum Mode {
    /** Every key that is read. */
    ALL,
    OPTIN,
    OPTOUT,
    /** Every key with one of the prefixes, read or not. */
    BCAST
  }

  private static final long HEAP_BYTES_PER_PREFIX = 64;

  final Session session;
  final List<Slice> prefixes = new CopyOnWriteArrayList<>();
  volatile Mode mode = Mode.ALL;
  volatile boolean noLoop;
  volatile long redirectId;
  volatile boolean redirectBroken;

  /** CLIENT CACHING has made an exception of the next command. */
  boolean excepted;

  private final Tracking tracking;
  private final Sessions sessions;
  private volatile boolean ended;

  Tracker(Tracking tracking, Sessions sessions, Session session) {
    this.tracking = tracking;
    this.sessions = sessions;
    this.session = session;
  }

  void addPrefixes(List<Slice> wanted) {
    List<Slice> added = wanted.stream().filter(prefix -> !prefixes.contains(prefix)).toList();
    prefixes.addAll(added);
    session.hold(heapBytes(added));
  }

  boolean hasEnded() {
    return ended;
  }

  boolean remembersReads() {
    return mode == Mode.ALL
        || (mode == Mode.OPTIN && excepted)
        || (mode == Mode.OPTOUT && !excepted);
  }

  /** Null stands for all keys. */
  synchronized void invalidate(@Nullable Collection<Slice> keys) {
    if (ended) {
      return;
    }
    long targetId = redirectId;
    Session target = targetId == 0 ? session : sessions.byId(targetId);
    if (target == null || (targetId != 0 && (target.isKilled() || target.closeAfterReply))) {
      reportBrokenRedirect(targetId);
    } else if (target.resp3 || (targetId != 0 && target.subscribed)) {
      target.send(RespWriter.encode(target.resp3, frame -> writeInvalidation(frame, keys)));
    }
  }

  @Override
  public void release() {
    synchronized (this) {
      ended = true; // nothing is sent after this
    }
    tracking.remove(this);
    session.hold(-heapBytes(prefixes));
  }

  @Override
  public void describe(Map<String, Object> fields, StringBuilder flags) {
    fields.put("redir", redirectId);
    flags.append('t').append(redirectBroken ? "R" : "").append(mode == Mode.BCAST ? "B" : "");
  }

  private static long heapBytes(List<Slice> names) {
    return names.stream().mapToLong(name -> HEAP_BYTES_PER_PREFIX + name.length()).sum();
  }

  private void reportBrokenRedirect(long targetId) {
    redirectBroken = true;
    if (session.resp3) {
      session.send(
          RespWriter.encode(
              true,
              frame -> {
                frame.push(2);
                frame.bulk("tracking-redir-broken");
                frame.integer(targetId);
              }));
    }
  }

  private static void writeInvalidation(Reply frame, @Nullable Collection<Slice> keys) {
    if (frame.isResp3()) {
      frame.push(2);
      frame.bulk("invalidate");
    } else {
      frame.push(3);
      frame.bulk("message");
      frame.bulk("__redis__:invalidate");
    }
    if (keys == null) {
      frame.nil();
    } else {
      frame.array(keys.size());
      keys.forEach(frame::bulk);
    }
  }
}
