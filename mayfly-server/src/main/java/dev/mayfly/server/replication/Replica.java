package dev.mayfly.server.replication;

import dev.mayfly.server.core.Session;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica, as its primary sees it. Its event loop sends it a snapshot if it needs one, and then
 * the backlog from its cursor on, as fast as its socket takes them.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write closes the connection
final class Replica implements Session.Attachment {
  enum State {
    /** It has used REPLCONF, but has not asked for the stream. */
    GREETING("handshake"),
    AWAITING_SNAPSHOT("wait_bgsave"),
    IN_SNAPSHOT("wait_bgsave"),
    RECEIVING("send_bulk"),
    ONLINE("online");

    final String label;

    State(String label) {
      this.label = label;
    }
  }

  static final long NO_CURSOR = Long.MAX_VALUE;
  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);
  private static final int PIECE_BYTES = 128 * 1024;
  private static final int PIECES_PER_FLUSH = 32;

  final Session session;
  volatile String address;
  volatile int port;
  volatile State state = State.GREETING;
  volatile long cursor = NO_CURSOR;

  /** -1 until it has loaded its snapshot, which holds writes even if the stream is at offset 0. */
  volatile long acknowledged = -1;

  volatile long synced = -1;

  /** It used SYNC, and so will never acknowledge anything. */
  volatile boolean silent;

  volatile boolean wantsOnlySnapshot;
  long overSoftLimitSeconds;

  private final Channel channel;
  private final Backlog backlog;
  private final Replicas replicas;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Runnable pump = this::pump;
  private volatile long heardNanos = System.nanoTime();
  private @Nullable SharedFile snapshot;
  private long snapshotOffset;
  private long noticedActiveMillis;

  Replica(Session session, Channel channel, String address, Replicas replicas) {
    this.session = session;
    this.channel = channel;
    this.address = address;
    this.backlog = replicas.backlog;
    this.replicas = replicas;
  }

  void heard() {
    heardNanos = System.nanoTime();
  }

  /** Any request is a sign of life: while it loads, a replica sends only empty lines. */
  void noticeActivity() {
    long activeMillis = session.lastActiveMillis;
    if (activeMillis != noticedActiveMillis) {
      noticedActiveMillis = activeMillis;
      heard();
    }
  }

  long lagSeconds() {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - heardNanos);
  }

  /** Sends text that precedes the stream, after the replies that the connection has been given. */
  void say(String text) {
    onLoop(() -> writeText(text));
  }

  /** Tells a replica that is waiting for its snapshot that the primary is still there. */
  void keepAlive() {
    onLoop(
        () -> {
          if (state == State.AWAITING_SNAPSHOT || state == State.IN_SNAPSHOT) {
            writeText("\n");
          }
        });
  }

  void resume(String announcement, long offset) {
    cursor = offset;
    acknowledged = offset;
    onLoop(
        () -> {
          writeText(announcement);
          state = State.ONLINE;
          wake();
        });
  }

  /** Takes over one share of the file. */
  void send(SharedFile file) {
    onLoop(
        () -> {
          if (session.isKilled()) {
            file.release();
            return;
          }
          writeText("$" + file.size() + "\r\n");
          snapshot = file;
          state = State.RECEIVING;
          heard();
          wake();
        });
  }

  /** There may be more to send. */
  void wake() {
    if (!scheduled.get()
        && (state == State.ONLINE || state == State.RECEIVING)
        && scheduled.compareAndSet(false, true)) {
      onLoop(pump);
    }
  }

  void drop(String reason) {
    if (!session.isKilled()) {
      LOG.warn("Dropping replica {}:{}: {}", address, port, reason);
      session.kill();
    }
  }

  @Override
  public void release() {
    if (session.role == Session.Role.REPLICA) {
      session.kill();
    }
    releaseSnapshot();
    replicas.set(this, false);
  }

  private void writeText(String text) {
    channel.writeAndFlush(Unpooled.copiedBuffer(text, StandardCharsets.US_ASCII));
  }

  /**
   * It stays scheduled until the socket has taken what it wrote, so little is ever queued there.
   */
  private void pump() {
    try {
      for (int pieces = 0; pieces < PIECES_PER_FLUSH && hasMore(); pieces++) {
        ByteBuf piece = nextPiece();
        if (hasMore() && pieces < PIECES_PER_FLUSH - 1) {
          channel.write(piece, channel.voidPromise());
        } else {
          channel.writeAndFlush(piece).addListener(written -> afterFlush(written.isSuccess()));
          return;
        }
      }
      afterFlush(true);
    } catch (IOException e) {
      drop(e.toString());
    }
  }

  private void afterFlush(boolean succeeded) {
    if (!succeeded || (wantsOnlySnapshot && snapshot == null)) {
      session.kill();
    }
    scheduled.set(false);
    if (hasMore()) {
      wake();
    }
  }

  private boolean hasMore() {
    return !session.isKilled() && (snapshot != null || cursor < backlog.end());
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only the channel's loop moves the cursor
  private ByteBuf nextPiece() throws IOException {
    SharedFile file = snapshot;
    int length =
        (int)
            Math.min(
                PIECE_BYTES, file != null ? file.size() - snapshotOffset : backlog.end() - cursor);
    ByteBuf piece = channel.alloc().directBuffer(length);
    try {
      if (file != null) {
        readSnapshot(file, length, piece);
      } else if (backlog.read(cursor, length, piece)) {
        cursor = cursor + length;
      } else {
        throw new EOFException("the backlog has moved on");
      }
      return piece;
    } catch (IOException e) {
      piece.release();
      throw e;
    }
  }

  private void readSnapshot(SharedFile file, int length, ByteBuf piece) throws IOException {
    snapshotOffset += piece.writeBytes(file.channel(), snapshotOffset, length);
    heard();
    if (snapshotOffset == file.size()) {
      releaseSnapshot();
      state = State.ONLINE;
    }
  }

  private void releaseSnapshot() {
    if (snapshot != null) {
      snapshot.release();
      snapshot = null;
    }
  }

  private void onLoop(Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException stopped) {
      session.kill();
    }
  }
}
