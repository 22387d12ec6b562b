package dev.mayfly.server.net;

import dev.mayfly.server.config.HeapShares;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops clients whose buffers are too large, alone or together. Thread-safe. */
final class ClientLimits {
  private record Usage(Session session, long bytes) {}

  private static final Logger LOG = LoggerFactory.getLogger(ClientLimits.class);

  /**
   * Adding up all clients is costly, so it waits until buffers have grown by this part of the cap.
   */
  private static final int CHECKS_PER_CAP = 32;

  private static final long MAX_REQUEST_BYTES = Integer.MAX_VALUE - 2L * Input.WINDOW_BYTES;

  private final Core core;
  private final LongAdder evicted;
  private final LongAdder droppedForInput;
  private final LongAdder droppedForOutput;
  private final AtomicLong grownBytes = new AtomicLong();

  ClientLimits(Core core) {
    this.core = core;
    evicted = core.stats().counter("evicted_clients");
    droppedForInput = core.stats().counter("client_query_buffer_limit_disconnections");
    droppedForOutput = core.stats().counter("client_output_buffer_limit_disconnections");
    core.sessions().onGrowth(this::noteGrowth);
  }

  void checkInput(Session session, int newBytes) {
    Transaction transaction = session.transaction;
    long bytes = session.link().inputBytes() + (transaction == null ? 0 : transaction.bytes());
    if (bytes
        > Math.min(core.config().get(Settings.CLIENT_QUERY_BUFFER_LIMIT), MAX_REQUEST_BYTES)) {
      drop(session, droppedForInput, "client-query-buffer-limit");
    }
    noteGrowth(newBytes);
  }

  void noteGrowth(long bytes) {
    long cap = Math.min(core.sessions().bufferLimitBytes(), HeapShares.CLIENT_STATE_BYTES);
    if (grownBytes.addAndGet(bytes) > cap / CHECKS_PER_CAP) {
      enforceTotal();
    }
  }

  /** Drops the largest clients until all fit in {@code maxmemory-clients}, and in the heap. */
  synchronized void enforceTotal() {
    grownBytes.set(0);
    dropLargest(
        session ->
            session.noEvict || session.role != Session.Role.NORMAL ? 0 : session.bufferedBytes(),
        core.sessions().bufferLimitBytes(),
        "maxmemory-clients");
    dropLargest(Session::stateBytes, HeapShares.CLIENT_STATE_BYTES, "a quarter of the Java heap");
    dropLargest(Session::heapBytes, HeapShares.CLIENT_BYTES, "half of the Java heap");
  }

  private void dropLargest(ToLongFunction<Session> measure, long capBytes, String cap) {
    List<Usage> usages = new ArrayList<>();
    long excess = -capBytes;
    for (Session session : core.sessions().all()) {
      long bytes = measure.applyAsLong(session);
      if (bytes > 0 && !session.isKilled()) {
        usages.add(new Usage(session, bytes));
        excess += bytes;
      }
    }
    if (excess > 0) {
      usages.sort(Comparator.comparingLong(Usage::bytes));
    }
    while (excess > 0) {
      Usage worst = usages.removeLast();
      drop(worst.session, evicted, cap);
      excess -= worst.bytes;
    }
  }

  void dropForMemory(Session session) {
    drop(session, evicted, "maxmemory-clients");
  }

  void dropForOutput(Session session) {
    drop(session, droppedForOutput, "client-output-buffer-limit");
  }

  private static void drop(Session session, LongAdder counter, String limit) {
    if (!session.isKilled()) {
      LOG.warn(
          "Dropping client {} at {}: its buffers are past {}",
          session.id,
          session.link().remoteAddress(),
          limit);
      counter.increment();
      session.kill();
    }
  }
}
