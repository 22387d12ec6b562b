package dev.mayfly.server.replication;

import dev.mayfly.server.aof.AppendOnlyLog;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Changes;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.info.InfoCommand;
import dev.mayfly.server.rdb.RdbInput;
import dev.mayfly.server.scripting.FunctionLibraries;
import dev.mayfly.server.snapshot.SnapshotLoader;
import dev.mayfly.server.snapshot.Snapshots;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

/** Makes this server's keyspace that of its primary. It outlives any one link. */
final class Follower {
  /** Held while the keyspace is ahead of the backlog, when no snapshot for a replica may start. */
  final ReentrantLock applying = new ReentrantLock(true);

  /** The commands from primaries that have failed here. */
  final LongAdder failures;

  private final Core core;
  private final Replicas replicas;
  private final Backlog backlog;
  private final AppendOnlyLog log;

  /**
   * Whether the keyspace is what the backlog's stream made it, so that a primary may continue that.
   */
  volatile boolean hasHistory;

  /** The database that the stream has selected. */
  volatile int database;

  volatile long heardNanos;

  Follower(Core core, Replicas replicas) {
    this.core = core;
    this.replicas = replicas;
    this.backlog = replicas.backlog;
    this.log = core.service(AppendOnlyLog.class);
    this.failures = core.stats().counter("unexpected_error_replies");
  }

  Handshake.Answer requestStream(Handshake handshake, boolean promotes) throws IOException {
    String id = backlog.history().id();
    Handshake.Answer answer =
        hasHistory
            ? handshake.requestStream(id, backlog.end(), promotes)
            : handshake.requestStream("?", -2, false);
    if (!answer.full() && !answer.id().equals(id)) {
      backlog.rename(answer.id());
      replicas.disconnectAll();
    }
    return answer;
  }

  /** The old keys are served until the whole snapshot has arrived. */
  void replaceKeyspace(Handshake handshake, RespClient primary, Handshake.Answer answer)
      throws IOException {
    Snapshots snapshots = core.service(Snapshots.class);
    try (FileChannel file = Draft.scratch(core.config().get(Settings.DIR))) {
      handshake.receiveSnapshot(Channels.newOutputStream(file));
      clear(snapshots);
      try {
        SnapshotLoader loader = new SnapshotLoader(core, true);
        loader.load(
            new RdbInput(
                keepingAlive(Channels.newInputStream(file.position(0)), primary), file.size()));
        database = Math.max(0, Integer.parseInt(loader.property("repl-stream-db", "0")));
        backlog.restart(answer.id(), answer.offset());
        hasHistory = true;
      } finally {
        if (!hasHistory) {
          clear(snapshots);
        }
        // A server that is stopping must not save the empty keyspace over its files.
        snapshots.setLoading(!hasHistory && core.shutdown().isDone());
      }
    }
  }

  /** Applies the stream until the link fails. */
  void follow(RespClient primary) throws IOException {
    new PrimaryStream(core, this, backlog, log, primary).run();
  }

  private void clear(Snapshots snapshots) {
    Replication.underAllLocks(
        core,
        dispatcher -> {
          snapshots.setLoading(true);
          hasHistory = false;
          log.stop();
          replicas.disconnectAll();
          backlog.restart(InfoCommand.randomId(), 0);
          dispatcher.changes().flush(Changes.ALL_DATABASES);
          core.service(FunctionLibraries.class).flush();
        });
  }

  /** The primary would take a long load for silence. */
  private static InputStream keepingAlive(InputStream file, RespClient primary) {
    return new FilterInputStream(file) {
      private long lastNanos = System.nanoTime();

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        if (System.nanoTime() - lastNanos > TimeUnit.SECONDS.toNanos(1)) {
          lastNanos = System.nanoTime();
          try {
            primary.output().write('\n');
            primary.output().flush();
          } catch (IOException gone) {
            lastNanos += TimeUnit.DAYS.toNanos(1); // the load goes on, and then the link is renewed
          }
        }
        return super.read(buffer, offset, length);
      }
    };
  }
}
