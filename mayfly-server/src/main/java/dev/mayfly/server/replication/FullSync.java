package dev.mayfly.server.replication;

import static java.util.Objects.requireNonNull;

import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.rdb.RecordWriter;
import dev.mayfly.server.snapshot.Snapshots;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot for all the replicas that are waiting. It goes to a scratch file first, so that a
 * slow replica never holds up writes.
 */
final class FullSync implements Snapshots.Target {
  private final List<Replica> replicas;
  private final Backlog backlog;
  private final Path directory;
  private final int database;
  private @Nullable FileChannel file;

  /**
   * {@code database} is the one that the stream has selected, where it is a primary's passed on.
   */
  FullSync(List<Replica> replicas, Backlog backlog, Path directory, int database) {
    this.replicas = replicas;
    this.backlog = backlog;
    this.directory = directory;
    this.database = database;
  }

  @Override
  public void begin(RecordWriter head) {
    String id = backlog.history().id();
    long offset = backlog.end();
    backlog.forgetDatabase();
    head.property("repl-stream-db", database);
    head.property("repl-id", id);
    head.property("repl-offset", offset);
    for (Replica replica : replicas) {
      replica.state = Replica.State.IN_SNAPSHOT;
      replica.cursor = replica.wantsOnlySnapshot ? Replica.NO_CURSOR : offset;
      if (!replica.silent) {
        replica.say("+FULLRESYNC " + id + " " + offset + "\r\n");
      }
    }
  }

  @Override
  public FileChannel open() throws IOException {
    file = Draft.scratch(directory);
    return file;
  }

  @Override
  public void complete() throws IOException {
    FileChannel whole = requireNonNull(file);
    SharedFile shared = new SharedFile(whole, whole.size(), new AtomicInteger(replicas.size()));
    replicas.forEach(replica -> replica.send(shared));
  }

  @Override
  public void fail(IOException cause) {
    Draft.discard(file);
    replicas.forEach(replica -> replica.drop("its snapshot failed: " + cause));
  }
}
