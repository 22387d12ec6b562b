package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Leads flights: claims their leases, calls the loader once for all it gets, waits for the rest.
 */
final class Loads<V> {
  private static final long FIRST_PAUSE_MILLIS = 2;
  private static final long LONGEST_PAUSE_MILLIS = 100;

  private final Region region;
  private final Codec<V> codec;
  private final Reads<V> reads;
  private final Writes<V> writes;

  Loads(Region region, Codec<V> codec, Reads<V> reads, Writes<V> writes) {
    this.region = region;
    this.codec = codec;
    this.reads = reads;
    this.writes = writes;
  }

  Flight<V> newFlight(Reading<V> reading) {
    return new Flight<>(region, codec, reading);
  }

  /** Sees to it that every one of these flights gets an outcome. */
  void lead(List<Flight<V>> flights, BulkLoader<V> loader, Executor executor) {
    lead(flights, loader, executor, FIRST_PAUSE_MILLIS);
  }

  /** Reloads in the background those of these values that nobody else is reloading. */
  void refresh(List<Reading<V>> due, BulkLoader<V> loader) {
    if (!region.refreshPermits.tryAcquire()) {
      return; // A later read will try again.
    }
    List<Flight<V>> flights =
        due.stream()
            .filter(reading -> region.refreshing.add(reading.key()))
            .map(this::newFlight)
            .toList();
    var refreshed =
        Futures.each(flights, this::claim)
            .thenCompose(
                answers -> {
                  List<Flight<V>> granted = flights.stream().filter(Flight::isLeased).toList();
                  load(granted, loader, region.pool);
                  return Futures.each(granted, flight -> flight.outcome);
                })
            .thenAccept(
                outcomes ->
                    outcomes.stream()
                        .map(Flight.Outcome::failure)
                        .filter(Objects::nonNull)
                        .findAny()
                        .ifPresent(failure -> region.meters.record(Meters.Fault.REFRESH, failure)));
    Futures.onEnd(
        refreshed,
        never -> {
          flights.forEach(flight -> region.refreshing.remove(flight.key));
          region.refreshPermits.release();
        });
  }

  private void lead(
      List<Flight<V>> flights, BulkLoader<V> loader, Executor executor, long pauseMillis) {
    long claimedNanos = System.nanoTime();
    List<String> keys = flights.stream().map(flight -> flight.key).toList();
    var settled =
        Futures.each(flights, this::claim)
            .thenComposeAsync(answers -> reads.interpret(keys, answers), executor)
            .thenAccept(
                readings -> {
                  List<Flight<V>> ours = new ArrayList<>();
                  List<Flight<V>> theirs = new ArrayList<>();
                  for (int i = 0; i < flights.size(); i++) {
                    Flight<V> flight = flights.get(i);
                    Reading<V> reading = readings.get(i);
                    if (flight.isLeased() || !reading.snapshot().answered()) {
                      ours.add(flight);
                    } else if (reading.isHit()) {
                      flight.succeed(reading.value(), claimedNanos);
                    } else {
                      theirs.add(flight);
                    }
                  }
                  load(ours, loader, executor);
                  if (!theirs.isEmpty()) {
                    long nextPause = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
                    CompletableFuture.delayedExecutor(pauseMillis, MILLISECONDS, executor)
                        .execute(() -> lead(theirs, loader, executor, nextPause));
                  }
                });
    Futures.onFailure(settled, failure -> flights.forEach(flight -> flight.fail(failure)));
  }

  /** Gives what the key holds if the lease is refused, and nothing if it is granted. */
  private CompletableFuture<Snapshot> claim(Flight<V> flight) {
    if (!flight.seen.answered()) {
      return completedFuture(flight.seen);
    }
    return region
        .store
        .claim(flight.key, flight.lease, region.leases.millis, flight.seen)
        .thenApply(answer -> flight.claimed(answer) ? Snapshot.withoutEntry(flight.lease) : answer);
  }

  private void load(List<Flight<V>> flights, BulkLoader<V> loader, Executor executor) {
    if (flights.isEmpty()) {
      return;
    }
    var epoch =
        flights.stream().anyMatch(Flight::isLeased)
            ? writes.epoch()
            : completedFuture(OptionalLong.empty());
    var loaded =
        epoch.thenComposeAsync(
            since -> {
              long beganNanos = System.nanoTime();
              return call(loader, flights, beganNanos)
                  .thenAcceptAsync(
                      values ->
                          flights.forEach(
                              flight -> store(flight, values.get(flight.key), since, beganNanos)),
                      executor);
            },
            executor);
    Futures.onFailure(loaded, failure -> flights.forEach(flight -> flight.fail(failure)));
  }

  private CompletableFuture<Map<String, @Nullable V>> call(
      BulkLoader<V> loader, List<Flight<V>> flights, long beganNanos) {
    Set<String> keys = new LinkedHashSet<>();
    for (Flight<V> flight : flights) {
      keys.add(flight.key);
      flight.loader = Thread.currentThread();
    }
    CompletableFuture<Map<String, @Nullable V>> values =
        Futures.attempt(
            () ->
                loader
                    .load(Collections.unmodifiableSet(keys))
                    .thenApply(
                        map ->
                            Collections.<String, @Nullable V>unmodifiableMap(
                                requireNonNull(map, "The loader's map is null"))));
    flights.forEach(flight -> flight.loader = null);
    return values.whenComplete(
        (map, failure) ->
            (failure == null ? region.meters.successfulLoads : region.meters.failedLoads)
                .record(System.nanoTime() - beganNanos, NANOSECONDS));
  }

  /** Without a server nothing more can be learnt, so then the value is good for all who wait. */
  private void store(Flight<V> flight, @Nullable V value, OptionalLong epoch, long beganNanos) {
    long storedNanos = System.nanoTime();
    if (!flight.isLeased()) {
      flight.succeed(value, storedNanos);
      return;
    }
    var stored =
        Futures.attempt(
            () ->
                writes
                    .fill(flight.key, flight.lease, writes.draft(flight.key, value), epoch)
                    .handle(
                        (written, failure) ->
                            failure != null
                                ? System.nanoTime()
                                : written ? storedNanos : beganNanos));
    Futures.onFailure(
        stored.thenAccept(currentAtNanos -> flight.succeed(value, currentAtNanos)), flight::fail);
  }
}
