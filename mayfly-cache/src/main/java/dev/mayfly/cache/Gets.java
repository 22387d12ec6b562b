package dev.mayfly.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Read-through: answers from the cache what it can, and from flights the rest. */
final class Gets<V> {
  private record Wait<V>(Reading<V> miss, Flight<V> flight, boolean leads) {}

  private final Region region;
  private final Reads<V> reads;
  private final Loads<V> loads;

  Gets(Region region, Reads<V> reads, Loads<V> loads) {
    this.region = region;
    this.reads = reads;
    this.loads = loads;
  }

  /** Gets one key that the local tier lacks. */
  CompletableFuture<Cached<V>> one(String key, BulkLoader<V> loader, Executor executor) {
    Request request = new Request(loader, executor, 1);
    return request.start(List.of(key)).thenApply(done -> new Cached<>(done.values.get(key)));
  }

  /** The values in the order of their keys, without those that are "not found". */
  CompletableFuture<Map<String, V>> all(
      Collection<String> keys, BulkLoader<V> loader, Executor executor) {
    region.link.checkOpen();
    Request request = new Request(loader, executor, keys.size());
    List<String> remote = new ArrayList<>(keys.size());
    for (String key : keys) {
      if (!request.values.containsKey(key)) {
        Cached<V> local = reads.local(key);
        request.values.put(key, local == null ? null : local.value());
        if (local == null) {
          remote.add(key);
        }
      }
    }
    var filled = remote.isEmpty() ? completedFuture(request) : request.start(remote);
    return filled.thenApply(done -> found(done.values));
  }

  @SuppressWarnings("NullAway") // The nulls are removed.
  private Map<String, V> found(Map<String, @Nullable V> values) {
    values.values().removeIf(Objects::isNull);
    return values;
  }

  /** One call. Its steps run one after another, though not always on one thread. */
  private final class Request {
    private final Map<String, @Nullable V> values;
    private final BulkLoader<V> loader;
    private final Executor executor;
    private final long askedNanos = System.nanoTime();

    Request(BulkLoader<V> loader, Executor executor, int size) {
      this.loader = loader;
      this.executor = executor;
      values = new LinkedHashMap<>(2 * size);
    }

    CompletableFuture<Request> start(List<String> keys) {
      return reads.remote(keys, executor).thenCompose(readings -> resolve(readings, askedNanos));
    }

    private CompletableFuture<Request> resolve(List<Reading<V>> readings, long readNanos) {
      List<Reading<V>> due = new ArrayList<>();
      List<Reading<V>> misses = new ArrayList<>();
      for (Reading<V> reading : readings) {
        if (!reading.isHit()) {
          misses.add(reading);
          continue;
        }
        values.put(reading.key(), reading.value());
        if (reading.state() == Reading.State.DUE) {
          due.add(reading);
        }
      }
      if (!due.isEmpty()) {
        loads.refresh(due, loader);
      }
      return misses.isEmpty()
          ? completedFuture(this)
          : CompletableFuture.supplyAsync(() -> board(misses, readNanos), executor)
              .thenCompose(
                  waits ->
                      Futures.each(waits, wait -> wait.flight.outcome)
                          .thenCompose(outcomes -> collect(waits, outcomes)));
    }

    private List<Wait<V>> board(List<Reading<V>> misses, long readNanos) {
      List<Wait<V>> waits = new ArrayList<>();
      List<Flight<V>> led = new ArrayList<>();
      try {
        for (Reading<V> miss : misses) {
          Flight<V> mine = loads.newFlight(miss);
          Flight<V> flight = mine.joinOrStart(readNanos, executor);
          waits.add(new Wait<>(miss, flight, flight.equals(mine)));
          if (flight.equals(mine)) {
            led.add(mine);
          }
        }
      } finally {
        // Others may have joined these already.
        loads.lead(led, loader, executor);
      }
      return waits;
    }

    private CompletableFuture<Request> collect(
        List<Wait<V>> waits, List<Flight.Outcome<V>> outcomes) {
      List<String> again = new ArrayList<>();
      for (int i = 0; i < waits.size(); i++) {
        Reading<V> miss = waits.get(i).miss;
        Flight.Outcome<V> outcome = outcomes.get(i);
        Throwable failure = outcome.failure();
        if (failure instanceof Exception && miss.state() == Reading.State.STALE) {
          region.meters.record(Meters.Fault.STALE, failure);
          values.put(miss.key(), miss.value());
        } else if (failure != null) {
          return CompletableFuture.failedFuture(new CompletionException(failure));
        } else if (waits.get(i).leads || outcome.currentAtNanos() - askedNanos > 0) {
          values.put(miss.key(), outcome.value());
        } else {
          again.add(miss.key());
        }
      }
      long readNanos = System.nanoTime();
      return again.isEmpty()
          ? completedFuture(this)
          : reads.reread(again, executor).thenCompose(readings -> resolve(readings, readNanos));
    }
  }
}
