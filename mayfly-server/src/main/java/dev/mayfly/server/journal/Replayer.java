package dev.mayfly.server.journal;

import dev.mayfly.engine.Prefetcher;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.rdb.DamagedDataException;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.ProtocolException;
import dev.mayfly.server.resp.RequestParser;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a stream of effects, from a log or a primary, on a thread of its own. Its offset moves
 * only past whole commands and whole transactions, so the keyspace is always as the stream was
 * there.
 */
public final class Replayer implements AutoCloseable {
  public interface Listener {
    /** Says whether the request was meant for the listener, and not for the keyspace. */
    default boolean intercepts(Args request) {
      return false;
    }

    /** These bytes, which follow those of the last call, have taken effect. */
    default void applied(byte[] array, int offset, int length) {}

    void failed(long offset, String command, String error) throws IOException;
  }

  private static final int BATCH = 64;
  private static final int BUFFER_BYTES = 128 * 1024;
  private static final int MAX_BUFFER_BYTES = Integer.MAX_VALUE - 16;
  private static final long RETRY_NANOS = 50_000;

  private final Core core;
  private final Session session;
  private final Listener listener;
  private final Dispatcher dispatcher;
  private final Prefetcher prefetcher;
  private final RequestParser parser = new RequestParser();
  private final Errors errors = new Errors();
  private final Args[] requests = new Args[BATCH];
  private final @Nullable Command[] commands = new Command[BATCH];
  private final int[] ends = new int[BATCH];

  /** In order: what has taken effect, a transaction that is queued, and what has not been run. */
  private byte[] buffer = new byte[BUFFER_BYTES];

  private int applied;
  private int queued;
  private int end;
  private long bufferOffset;

  public Replayer(Core core, Session session, long startOffset, Listener listener) {
    this.core = core;
    this.session = session;
    this.listener = listener;
    this.bufferOffset = startOffset;
    this.dispatcher = new Dispatcher(core);
    this.prefetcher = new Prefetcher(core.store());
    session.replaying = true;
    session.authenticated = true;
    session.user = null;
    Arrays.setAll(requests, _ -> new Args());
  }

  /** The offset up to which the stream has taken effect. */
  public long offset() {
    return bufferOffset + applied;
  }

  /** Waits for more of the stream, and says whether it goes on. */
  public boolean read(InputStream stream) throws IOException {
    makeRoom();
    int count = stream.read(buffer, end, Math.min(buffer.length - end, BUFFER_BYTES));
    end += Math.max(0, count);
    return count >= 0;
  }

  /** Runs all whole requests that have been read. */
  public void apply() throws IOException {
    int start = applied;
    try {
      for (int count = parse(); count > 0; count = parse()) {
        prefetcher.run();
        session.lastActiveMillis = dispatcher.beginBatch();
        for (int i = 0; i < count; i++) {
          run(requests[i], commands[i]);
          queued = ends[i];
          applied = session.transaction == null ? queued : applied;
        }
        dispatcher.endBatch();
      }
    } finally {
      listener.applied(buffer, start, applied - start);
    }
  }

  @Override
  public void close() {
    core.sessions().close(session);
    dispatcher.close();
  }

  private int parse() throws DamagedDataException {
    int count = 0;
    for (int at = queued; count < BATCH && at < end; count++) {
      Args request = requests[count];
      int start = at;
      if (buffer[start] != '*' && buffer[start] != '#') {
        throw new DamagedDataException(bufferOffset + start, "no command starts here");
      }
      try {
        at = parser.parse(buffer, start, end, request);
      } catch (ProtocolException e) {
        throw new DamagedDataException(bufferOffset + start, String.valueOf(e.getMessage()));
      }
      if (at == RequestParser.INCOMPLETE) {
        // What the parser remembers of a request holds only if that is the next one it is given.
        if (count > 0) {
          parser.rewind();
        }
        break;
      }
      if (buffer[start] == '#') {
        request.clear(); // Valkey's note of the time
      }
      Command command = request.count() == 0 ? null : core.commands().find(request);
      if (command != null) {
        command.prefetch(request, session.database, prefetcher);
      }
      commands[count] = command;
      ends[count] = at;
    }
    return count;
  }

  private void run(Args request, @Nullable Command command) throws IOException {
    if (request.count() == 0 || listener.intercepts(request)) {
      return;
    }
    if (command != null && command.has(Flag.READONLY) && !command.has(Flag.MAY_REPLICATE)) {
      return; // No server logs one, and nothing would end a reply such as SRANDMEMBER's.
    }
    while (!dispatcher.dispatch(session, command, request, errors)) {
      if (session.isKilled() || core.shutdown().isDone()) {
        throw new IOException("the replay was stopped");
      }
      LockSupport.parkNanos(RETRY_NANOS);
      dispatcher.beginBatch();
    }
    String error = errors.takeFirst();
    if (error != null) {
      listener.failed(bufferOffset + queued, request.get(0).toString(), error);
    }
  }

  private void makeRoom() throws DamagedDataException {
    int kept = end - applied;
    if (kept == MAX_BUFFER_BYTES) {
      throw new DamagedDataException(offset(), "a command or transaction is longer than 2 GB");
    }
    if (applied > 0 || kept == buffer.length) {
      int size = Math.clamp(2L * kept, BUFFER_BYTES, MAX_BUFFER_BYTES);
      byte[] target = size == buffer.length ? buffer : new byte[size];
      System.arraycopy(buffer, applied, target, 0, kept);
      buffer = target;
      bufferOffset += applied;
      queued -= applied;
      end = kept;
      applied = 0;
    }
  }
}
