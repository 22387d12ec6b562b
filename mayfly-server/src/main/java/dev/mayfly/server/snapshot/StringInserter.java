package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Prefetcher;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.rdb.Bytes;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stores the strings of some shards on its own thread, while another reads the snapshot. */
final class StringInserter implements AutoCloseable {
  private static final int MAX_QUEUED_BATCHES = 8;

  private final Core core;
  private final long shards;
  private final Dispatcher dispatcher;
  private final Prefetcher prefetcher;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("mayfly-load").factory());
  private final ArrayDeque<CompletableFuture<StringBatch>> queued = new ArrayDeque<>();
  private StringBatch filling = new StringBatch();
  private volatile boolean metDuplicate;

  StringInserter(Core core, long shards) {
    this.shards = shards;
    this.core = core;
    this.dispatcher = new Dispatcher(core);
    this.prefetcher = new Prefetcher(core.store());
    dispatcher.accessor().setSeesDeadKeys(true);
  }

  /** Says whether the string was small enough to be taken. The caller must hold no lock. */
  boolean add(int database, Bytes name, Bytes value, long deadlineMillis) {
    if (filling.add(database, name, value, deadlineMillis)) {
      return true;
    }
    submit();
    return filling.add(database, name, value, deadlineMillis);
  }

  /** Waits until all are stored, and says whether each was new. */
  boolean finish() {
    submit();
    while (!queued.isEmpty()) {
      awaitOldest();
    }
    return !metDuplicate;
  }

  @Override
  public void close() {
    thread.close();
    dispatcher.close();
  }

  private void submit() {
    StringBatch full = filling;
    queued.add(CompletableFuture.supplyAsync(() -> store(full), thread));
    boolean reuses = queued.size() == MAX_QUEUED_BATCHES || queued.getFirst().isDone();
    filling = reuses ? awaitOldest() : new StringBatch();
  }

  private StringBatch awaitOldest() {
    try {
      return queued.remove().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private StringBatch store(StringBatch batch) {
    Accessor accessor = dispatcher.accessor();
    accessor.lock(shards, core.clock().millis());
    try {
      if (!batch.store(accessor, prefetcher)) {
        metDuplicate = true;
      }
    } finally {
      accessor.unlock();
    }
    return batch;
  }
}
