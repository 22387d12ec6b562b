package dev.mayfly.server.replication;

import dev.mayfly.server.aof.AppendOnlyLog;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Link;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.journal.Replayer;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.text.Words;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's stream from the primary: applied, passed on unchanged, and acknowledged. */
final class PrimaryStream implements Replayer.Listener, Link {
  private static final Logger LOG = LoggerFactory.getLogger(PrimaryStream.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Core core;
  private final Follower follower;
  private final Backlog backlog;
  private final AppendOnlyLog log;
  private final RespClient primary;
  private boolean owesAcknowledgement = true;
  private long acknowledgedNanos;
  private long warnedNanos = System.nanoTime() - SECOND_NANOS;

  /**
   * The stream is on the disk up to {@code synced}, and to {@code syncing} once the log is at its
   * mark.
   */
  private long synced = -1;

  private long syncing = -1;
  private long logMark;

  PrimaryStream(
      Core core, Follower follower, Backlog backlog, AppendOnlyLog log, RespClient primary) {
    this.core = core;
    this.follower = follower;
    this.backlog = backlog;
    this.log = log;
    this.primary = primary;
  }

  void run() throws IOException {
    Session session = core.sessions().open(this);
    session.role = Session.Role.PRIMARY;
    session.database = follower.database;
    primary.setTimeout(POLL);
    follower.heardNanos = System.nanoTime();
    try (Replayer replayer = new Replayer(core, session, backlog.end(), this)) {
      while (!session.isKilled()) {
        acknowledgeIfDue();
        if (read(replayer)) {
          apply(replayer, session);
        }
      }
    }
  }

  @Override
  public boolean intercepts(Args request) {
    boolean asks = request.get(0).is("REPLCONF");
    owesAcknowledgement |= asks;
    return asks;
  }

  @Override
  public void applied(byte[] array, int offset, int length) {
    backlog.add(array, offset, length);
  }

  @Override
  public void failed(long offset, String command, String error) {
    follower.failures.increment();
    if (System.nanoTime() - warnedNanos >= SECOND_NANOS) {
      warnedNanos = System.nanoTime();
      LOG.error(
          "This replica now differs from its primary: {} at offset {} failed with {}",
          Words.quoteIfNeeded(command),
          offset,
          error);
    }
  }

  /** Nothing is sent to this session, and its thread polls for being killed. */
  @Override
  public void wake() {}

  @Override
  public SocketAddress remoteAddress() {
    return primary.socket().getRemoteSocketAddress();
  }

  @Override
  public SocketAddress localAddress() {
    return primary.socket().getLocalSocketAddress();
  }

  private boolean read(Replayer replayer) throws IOException {
    try {
      if (!replayer.read(primary.input())) {
        throw new EOFException("it closed the connection");
      }
      follower.heardNanos = System.nanoTime();
      return true;
    } catch (SocketTimeoutException quiet) {
      if (System.nanoTime() - follower.heardNanos
          > core.config().get(ReplicationSettings.REPL_TIMEOUT) * SECOND_NANOS) {
        throw quiet;
      }
      return false;
    }
  }

  private void apply(Replayer replayer, Session session) throws IOException {
    follower.applying.lock();
    try {
      replayer.apply();
    } finally {
      follower.database = session.database;
      follower.applying.unlock();
    }
    core.runBeforeReplies();
  }

  private void acknowledgeIfDue() {
    long before = synced;
    if (!log.isOn()) {
      synced = -1;
      syncing = -1;
    } else if (log.hasSynced(log.offset())) {
      synced = backlog.end();
    } else if (syncing <= synced || log.hasSynced(logMark)) {
      synced = Math.max(synced, syncing);
      syncing = backlog.end();
      logMark = log.offset();
    }
    if (owesAcknowledgement
        || synced != before
        || System.nanoTime() - acknowledgedNanos >= SECOND_NANOS) {
      owesAcknowledgement = false;
      acknowledgedNanos = System.nanoTime();
      primary.send("REPLCONF", "ACK", backlog.end(), "FACK", synced).flush();
    }
  }
}
