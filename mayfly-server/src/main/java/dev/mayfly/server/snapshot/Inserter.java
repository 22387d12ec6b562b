package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Prefetcher;
import dev.mayfly.engine.Shard;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.rdb.DamagedDataException;
import dev.mayfly.server.snapshot.ValueBatch.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds the keys of some shards on a thread of its own, while another reads the snapshot. That one
 * calls these methods, and must hold no lock.
 */
final class Inserter implements AutoCloseable {
  final Batcher batcher = new Batcher(this::exchange);

  private record Queued(ValueBatch batch, CompletableFuture<Void> stored) {}

  private final Core core;
  private final long shards;
  private final int maxQueuedBytes;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("mayfly-load").factory());
  private final List<Queued> queue = new ArrayList<>();
  private long queuedBytes;
  private CompletableFuture<Void> lastTask = CompletableFuture.completedFuture(null);
  private volatile @Nullable DamagedDataException damage;

  private final Dispatcher dispatcher;
  private final Accessor accessor;
  private final Key key;
  private final ValueBuilder builder;
  private final Prefetcher prefetcher;
  private final Slice[] names = new Slice[ValueBuilder.PREFETCHED];

  Inserter(Core core, long shards, int maxQueuedBytes) {
    this.core = core;
    this.shards = shards;
    this.maxQueuedBytes = maxQueuedBytes;
    dispatcher = new Dispatcher(core);
    accessor = dispatcher.accessor();
    accessor.setSeesDeadKeys(true);
    key = accessor.newKey();
    builder = new ValueBuilder(accessor);
    prefetcher = new Prefetcher(core.store());
    Arrays.setAll(names, _ -> new Slice());
  }

  /** A database is about to get so many keys in all shards together. */
  void expectKeys(int database, int keys) {
    forEachShard(shard -> shard.expectKeys(database, keys / core.store().shardCount()));
  }

  /** Throws if a batch so far has proved the snapshot damaged. */
  void check() throws DamagedDataException {
    DamagedDataException found = damage;
    if (found != null) {
      throw found;
    }
  }

  /** Waits until all is stored. */
  void finish() throws DamagedDataException {
    batcher.flush();
    forEachShard(Shard::trimTables);
    await(lastTask);
    check();
  }

  @Override
  public void close() {
    thread.close();
    dispatcher.close();
  }

  private ValueBatch exchange(ValueBatch full) {
    queuedBytes += weightOf(full);
    submit(() -> store(full));
    queue.add(new Queued(full, lastTask));
    if (queuedBytes > maxQueuedBytes) {
      letCatchUp();
    }
    ValueBatch spare = null;
    while (queuedBytes > maxQueuedBytes || (spare == null && queue.getFirst().stored.isDone())) {
      await(queue.getFirst().stored);
      spare = queue.removeFirst().batch;
      queuedBytes -= weightOf(spare);
    }
    return spare == null ? new ValueBatch() : spare.clear();
  }

  /** Lends the inserter spare time, and sleeps seldom but long, since waking is slow. */
  private void letCatchUp() {
    CompletableFuture<Void> halfway = queue.get(queue.size() / 2).stored;
    if (!halfway.isDone()) {
      core.store().pool().populateSpare();
    }
    if (!queue.getFirst().stored.isDone()) {
      await(halfway);
    }
  }

  private static int weightOf(ValueBatch batch) {
    return Math.max(batch.bytes(), ValueBatch.FULL_BYTES);
  }

  private void forEachShard(Consumer<Shard> action) {
    submit(
        () -> {
          for (long rest = shards; rest != 0; rest &= rest - 1) {
            action.accept(core.store().shard(Long.numberOfTrailingZeros(rest)));
          }
        });
  }

  /** Once a task has failed, those after it fail too, without running. */
  private void submit(Runnable task) {
    lastTask =
        lastTask.thenRunAsync(
            () -> {
              accessor.lock(shards, core.clock().millis());
              try {
                task.run();
              } finally {
                accessor.unlock();
              }
            },
            thread);
  }

  private static void await(CompletableFuture<Void> task) {
    try {
      task.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void store(ValueBatch batch) {
    for (int first = 0; first < batch.runCount() && damage == null; first += names.length) {
      int count = Math.min(names.length, batch.runCount() - first);
      prefetch(batch, first, count);
      store(batch, first, count);
    }
    batch.release(names);
    builder.release(batch);
  }

  private void prefetch(ValueBatch batch, int first, int count) {
    for (int i = 0; i < count; i++) {
      Run run = batch.run(first + i);
      prefetcher.add(run.database, batch.word(run.name, names[i]));
    }
    prefetcher.run();
  }

  private void store(ValueBatch batch, int first, int count) {
    for (int i = 0; i < count; i++) {
      Run run = batch.run(first + i);
      if (accessor.open(key, run.database, names[i], Intent.WRITE).exists() && !run.continues) {
        damage = new DamagedDataException(run.offset, "a key is there twice");
        return;
      }
      if (!builder.build(key, batch, run)) {
        damage = new DamagedDataException(run.offset, "a collection holds the same member twice");
        return;
      }
    }
  }
}
