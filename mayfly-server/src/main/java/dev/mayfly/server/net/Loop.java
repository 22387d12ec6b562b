package dev.mayfly.server.net;

import dev.mayfly.engine.Caretaker;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread that polls its sockets, runs their commands, and takes care of its share of the
 * shards.
 *
 * <p>It drives Netty instead of being called by it. Commands therefore run outside Netty's
 * callbacks, and a long script can poll again from within, to tell other clients that it is busy.
 */
@SuppressWarnings("FutureReturnValueIgnored") // the thread itself waits for termination
final class Loop {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

  /** Background work gets this long in each turn, and more for each write, so as to keep up. */
  private static final long MIN_CARE_NANOS = 200_000;

  private static final long CARE_NANOS_PER_CHANGE = 500;
  private static final long MAX_CARE_NANOS = 100_000_000;

  /**
   * The pause between slices of background work, unless a client ends it. A loop that never slept
   * would be preempted at any point, often while it holds a lock.
   */
  private static final long BREATH_NANOS = 30_000;

  private static final long STACK_BYTES = 16 << 20;
  private static final long TICK_NANOS = 100_000_000;
  private static final int TICKS_PER_SECOND = 10;
  private static final int MAX_HELD_BACK = 64;

  /** A request that could not run is tried again at once this often, and then every millisecond. */
  private static final int EAGER_RETRIES = 20;

  private final Core core;
  private final ClientLimits limits;
  private final boolean runsTimers;
  private final Thread thread;
  private final ManualIoEventLoop netty;
  private final Pipeline pipeline;
  private final Previewer previewer;
  private final Dispatcher dispatcher;
  private final Caretaker caretaker;
  private final Buffers buffers = new Buffers();
  private final Set<Connection> connections = new HashSet<>();
  private final ArrayDeque<Connection> ready = new ArrayDeque<>();
  private final Queue<Connection> wokenElsewhere = new ConcurrentLinkedQueue<>();
  private final ArrayDeque<Connection> postponed = new ArrayDeque<>();
  private final ArrayDeque<Connection> heldBack = new ArrayDeque<>();
  private @Nullable Pipeline sparePipeline;
  private int retries;
  private long ticks;
  private long lastTickNanos = System.nanoTime();
  private volatile boolean woken;
  private volatile boolean stopping;

  Loop(Core core, ClientLimits limits, Transport transport, int number, long shards) {
    this.core = core;
    this.limits = limits;
    this.runsTimers = number == 0;
    this.pipeline = new Pipeline(core);
    this.previewer = new Previewer(core);
    this.dispatcher = pipeline.dispatcher();
    this.caretaker = new Caretaker(dispatcher.accessor(), dispatcher.evictor(), shards);
    this.thread = new FastThreadLocalThread(null, this::run, "mayfly-loop-" + number, STACK_BYTES);
    this.netty =
        new ManualIoEventLoop(thread, transport.handlers()) {
          @Override
          protected boolean canBlock() {
            return !woken;
          }
        };
    dispatcher.setPump(this::serveOthers);
  }

  void start() {
    thread.start();
  }

  ClientLimits limits() {
    return limits;
  }

  Buffers buffers() {
    return buffers;
  }

  ChannelFuture register(Channel channel) {
    EventLoop loop = netty;
    return loop.register(channel);
  }

  /** Takes over an accepted socket. Any thread may call this. */
  void adopt(Channel channel) {
    Connection connection = new Connection(core, this, channel);
    channel.pipeline().addLast(connection);
    channel.config().setRecvByteBufAllocator(buffers);
    try {
      netty.execute(
          () -> {
            connections.add(connection);
            register(channel).addListener(registration -> connection.wake());
          });
    } catch (RejectedExecutionException stoppedFirst) {
      core.sessions().close(connection.session());
      channel.unsafe().closeForcibly();
    }
  }

  void forget(Connection connection) {
    connections.remove(connection);
  }

  /** Any thread may call this. */
  void enqueue(Connection connection) {
    if (netty.inEventLoop()) {
      ready.add(connection);
    } else {
      wokenElsewhere.add(connection);
      wake();
    }
  }

  /** Any thread may call this. */
  void wake() {
    if (!woken) {
      woken = true;
      netty.wakeup();
    }
  }

  void countReceived(int bytes) {
    dispatcher.tally().bytesReceived += bytes;
  }

  void countSent(long bytes) {
    dispatcher.tally().bytesSent += bytes;
  }

  /** Sends a long run of replies before its end, unless they have to wait for the log. */
  void flushEarly(Connection connection) {
    if (core.beforeReplies.all().length == 0) {
      connection.flush();
    }
  }

  void stop() {
    stopping = true;
    wake();
  }

  void join() throws InterruptedException {
    thread.join();
  }

  private void run() {
    long waitNanos = 0;
    while (!stopping) {
      try {
        waitNanos = turn(waitNanos);
      } catch (RuntimeException | Error failure) {
        report(failure);
        waitNanos = TICK_NANOS;
      }
    }
    List.copyOf(connections).forEach(Connection::close);
    netty.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    while (!netty.isTerminated()) {
      netty.runNow();
    }
    List.copyOf(connections).forEach(Connection::release); // those adopted meanwhile
    buffers.free();
  }

  private static void report(Throwable failure) {
    try {
      LOG.error("An event loop failed, and goes on", failure);
    } catch (OutOfMemoryError stillFull) {
      // With no room even for a message, the loop must still live to drop the clients to blame.
    }
  }

  /** Returns how long the next turn may wait for the sockets. */
  private long turn(long waitNanos) {
    if (waitNanos > 0) {
      netty.run(waitNanos);
    } else {
      netty.runNow();
    }
    woken = false;
    long changesBefore = dispatcher.tally().changes;
    serveReady(pipeline);
    long careNanos =
        MIN_CARE_NANOS + (dispatcher.tally().changes - changesBefore) * CARE_NANOS_PER_CHANGE;
    long end = System.nanoTime();
    long nowMillis = dispatcher.beginBatch();
    if (end - lastTickNanos >= TICK_NANOS) {
      lastTickNanos = end;
      tick(nowMillis);
    }
    long waitMillis = caretaker.work(nowMillis, Math.min(careNanos, MAX_CARE_NANOS));
    dispatcher.drainOutbox();
    if (runsTimers) {
      waitMillis = Math.min(waitMillis, core.timers().runDue(dispatcher, nowMillis));
    }
    retries = postponed.isEmpty() ? 0 : Math.min(retries + 1, EAGER_RETRIES);
    if (retries > 0) {
      waitMillis = Math.min(waitMillis, retries < EAGER_RETRIES ? 0 : 1);
    }
    return ready.isEmpty() ? Math.max(BREATH_NANOS, TimeUnit.MILLISECONDS.toNanos(waitMillis)) : 0;
  }

  private void serveReady(Pipeline through) {
    for (Connection next = wokenElsewhere.poll(); next != null; next = wokenElsewhere.poll()) {
      ready.add(next);
    }
    for (Connection next = postponed.poll(); next != null; next = postponed.poll()) {
      next.wake();
    }
    previewer.preview(ready);
    // Those that the commands of this turn wake are served in the next, after another poll.
    for (int left = ready.size(); left > 0 && !ready.isEmpty(); left--) {
      Connection connection = ready.remove();
      if (!connection.serve(through)) {
        postponed.add(connection);
      }
      heldBack.add(connection);
      if (heldBack.size() == MAX_HELD_BACK) {
        sendReplies();
      }
    }
    sendReplies();
  }

  /**
   * A write that wakes a sleeping client costs several times one that finds it awake, so replies go
   * out together. That also lets one sync of the log serve them all.
   */
  private void sendReplies() {
    if (!heldBack.isEmpty()) {
      core.runBeforeReplies();
      for (Connection next = heldBack.poll(); next != null; next = heldBack.poll()) {
        next.finishTurn();
      }
    }
  }

  /** The main pipeline is in the middle of a command, so the others go through a second one. */
  private void serveOthers() {
    if (sparePipeline == null) {
      sparePipeline = new Pipeline(core);
    }
    netty.runNow();
    serveReady(sparePipeline);
  }

  private void tick(long nowMillis) {
    if (runsTimers) {
      for (Consumer<Dispatcher> task : core.ticks.all()) {
        task.accept(dispatcher);
      }
    }
    if (++ticks % TICKS_PER_SECOND == 0) {
      pipeline.trim();
      new ArrayList<>(connections).forEach(connection -> connection.checkTimeouts(nowMillis));
      if (runsTimers) {
        limits.enforceTotal();
      }
    }
  }
}
