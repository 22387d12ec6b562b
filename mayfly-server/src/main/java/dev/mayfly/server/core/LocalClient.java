package dev.mayfly.server.core;

import dev.mayfly.engine.Caretaker;
import dev.mayfly.engine.Prefetcher;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Reply;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A client in the server's own process, with no socket: its commands run on the calling thread,
 * through the same dispatcher, and may wait. It serves one thread at a time, never an event loop.
 * Once it or the server is closed, no call reaches the store's memory.
 */
public final class LocalClient implements AutoCloseable {
  private static final long RETRY_NANOS = 50_000;

  private final Core core;
  private final Dispatcher dispatcher;
  private final Prefetcher prefetcher;
  private final Session session;
  private final Runnable closer = this::close;
  private volatile @Nullable Thread waiter;
  private boolean closed;

  public LocalClient(Core core) {
    this(core, null);
  }

  private LocalClient(Core core, @Nullable SocketAddress address) {
    this.core = core;
    this.dispatcher = new Dispatcher(core);
    this.prefetcher = new Prefetcher(core.store());
    this.session =
        core.sessions()
            .openUnlisted(
                new Link() {
                  @Override
                  public void wake() {
                    LockSupport.unpark(waiter);
                  }

                  @Override
                  public @Nullable SocketAddress remoteAddress() {
                    return address;
                  }
                });
    core.onClose.add(closer);
    if (core.shutdown().isDone()) {
      close();
    }
  }

  /**
   * A client that watches the server for somebody outside the process, so RESET logs it out. Its
   * commands are in no count and no log.
   */
  public static LocalClient onlooker(Core core) {
    var client = new LocalClient(core, new InetSocketAddress(0));
    client.dispatcher.tally().hide();
    return client;
  }

  public Session session() {
    return session;
  }

  /**
   * Runs a command and waits for it to end.
   *
   * @param mail takes encoded frames: pushes, and the reply of a command that had to block
   */
  public synchronized void execute(Args args, Reply reply, Consumer<byte[]> mail) {
    requireOpen();
    Command command = core.commands().find(args);
    if (command != null) {
      command.prefetch(args, session.database, prefetcher);
      prefetcher.run();
    }
    reply.setResp3(session.resp3);
    dispatcher.beginBatch();
    while (!dispatcher.dispatch(session, command, args, reply)) {
      LockSupport.parkNanos(RETRY_NANOS);
      requireOpen();
      dispatcher.beginBatch();
    }
    dispatcher.endBatch();
    core.runBeforeReplies();
    if (session.isSuspended()) {
      awaitResumption();
    }
    while (session.hasMail()) {
      byte[] frame = session.takeMail();
      if (frame != null) {
        mail.accept(frame);
      }
    }
  }

  /** Gives direct use of the dispatcher, with the store sure to stay open meanwhile. */
  public synchronized <T> T withDispatcher(Function<Dispatcher, T> work) {
    requireOpen();
    return work.apply(dispatcher);
  }

  /** Does at once all that the clock has made due: expiry, timeouts, eviction and compaction. */
  public synchronized void catchUp() {
    requireOpen();
    long nowMillis = dispatcher.beginBatch();
    core.timers().runDue(dispatcher, nowMillis);
    new Caretaker(dispatcher.accessor(), dispatcher.evictor(), core.store().allShards())
        .catchUp(nowMillis);
    dispatcher.drainOutbox();
  }

  /** Any thread may close it; a call that is waiting then fails. */
  @Override
  public void close() {
    session.kill();
    synchronized (this) {
      if (!closed) {
        closed = true;
        core.sessions().close(session);
        dispatcher.close();
        core.onClose.set(closer, false);
      }
    }
  }

  private void awaitResumption() {
    waiter = Thread.currentThread();
    try {
      while (session.isSuspended()) {
        if (Thread.currentThread().isInterrupted()) {
          close();
        }
        requireOpen();
        LockSupport.park(this);
      }
    } finally {
      waiter = null;
    }
  }

  private void requireOpen() {
    if (session.isKilled()) {
      throw new IllegalStateException("The client or its server has been closed");
    }
  }
}
