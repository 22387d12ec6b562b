package dev.mayfly.cache;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LoadingTest extends OnEveryDeployment {
  @Test
  void aBlockingLoaderRunsOnItsCallersThread() {
    assertThat(strings(service).get("a", key -> Thread.currentThread().getName()))
        .isEqualTo(Thread.currentThread().getName());
  }

  @Test
  void otherCallersWaitForTheOneLoad() {
    HeldLoad load = new HeldLoad(strings(service), "a");
    var waiting =
        Stream.of(service, otherService)
            .map(owner -> strings(owner).async().get("a", key -> completedFuture("second")))
            .toList();
    Eventually.until("the second caller misses", () -> count("gets", "result", "miss") == 2);
    assertThat(load.finish("first")).isEqualTo("first");
    assertThat(waiting).extracting(CompletableFuture::join).containsOnly("first");
  }

  @Test
  void aLoadNeverOverwritesALaterChange() {
    Cache<String> other = strings(otherService);
    List<Consumer<String>> removals =
        List.of(
            other::invalidate,
            key -> other.invalidateAll(),
            key -> other.update(key, "new"),
            key -> server.del(stored(key)));
    for (Consumer<String> removal : removals) {
      HeldLoad load = new HeldLoad(strings(service), "a");
      removal.accept("a");
      assertThat(load.finish("old")).isEqualTo("old");
      assertThat(other.lookUp("a")).isEmpty();
    }
    HeldLoad load = new HeldLoad(strings(service), "a");
    other.set("a", "new");
    load.finish("old");
    assertThat(other.get("a")).isEqualTo("new");
  }

  @Test
  void aCallerAfterAnInvalidationDoesNotWaitForTheLoadBeforeIt() {
    HeldLoad load = new HeldLoad(strings(service), "a");
    strings(otherService).invalidate("a");
    assertThat(strings(service).get("a", key -> "new")).isEqualTo("new");
    load.finish("old");
    assertThat(strings(service).get("a")).isEqualTo("new");
  }

  @Test
  void aPendingLoadIsStoredOnlyIfNothingChangedAndHoldsNobodyUp() {
    Cache<String> cache = strings(service);
    PendingLoad<String> outdated = cache.beginLoad("a");
    cache.invalidate("a");
    PendingLoad<String> current = cache.beginLoad("a");
    assertThat(outdated.complete("old")).isFalse();
    assertThat(current.complete("new")).isTrue();
    assertThat(cache.get("a")).isEqualTo("new");
    PendingLoad<String> overtaken = cache.beginLoad("b");
    assertThat(cache.get("b", key -> "loaded")).isEqualTo("loaded");
    assertThat(overtaken.complete("late")).isFalse();
  }

  @Test
  void aLoadersExceptionReachesItsCallersAndIsNotCached() {
    Cache<String> cache = strings(service);
    var failure = new ArithmeticException("boom");
    HeldLoad load = new HeldLoad(cache, "a");
    var joined = cache.async().get("a", key -> CompletableFuture.failedFuture(failure));
    assertThatThrownBy(load.fail(failure)::join).cause().isSameAs(failure);
    assertThatThrownBy(joined::join).cause().isSameAs(failure);
    assertThatThrownBy(
            () ->
                cache.get(
                    "a",
                    key -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(server.exists(stored("a"))).isZero();
    assertThat(cache.get("a", key -> "v")).isEqualTo("v");
  }

  @Test
  void aLoaderMayUseTheCacheButNotAskForItsOwnKey() {
    Cache<String> cache = strings(service);
    assertThat(cache.get("a", a -> cache.get("b", b -> "nested"))).isEqualTo("nested");
    assertThatIllegalStateException()
        .isThrownBy(() -> cache.get("c", c -> cache.get("c", NO_LOAD)))
        .withMessageContaining("its own key");
  }

  @Test
  void anInterruptedCallerLeavesOthersTheirAnswer() throws InterruptedException {
    HeldLoad load = new HeldLoad(strings(otherService), "a");
    var thrown = new CompletableFuture<CacheException>();
    Thread leader =
        new Thread(
            () -> {
              try {
                strings(service).get("a", NO_LOAD);
              } catch (CacheException e) {
                thrown.complete(e);
              }
            });
    Cache<String> cache = strings(service);
    leader.start();
    Eventually.until("the leader misses", () -> count("gets", "result", "miss") == 1);
    var follower = cache.async().get("a", key -> completedFuture("second"));
    leader.interrupt();
    leader.join();
    load.finish("first");
    assertThat(thrown.join()).hasCauseInstanceOf(InterruptedException.class);
    assertThat(follower.join()).isEqualTo("first");
  }

  @Test
  void aBulkGetLoadsWhatIsMissingInOneCall() {
    Cache<String> cache = strings(service);
    cache.set("hit", "cached");
    HeldLoad elsewhere = new HeldLoad(strings(otherService), "busy");
    List<Set<String>> calls = new ArrayList<>();
    List<String> keys = List.of("z", "hit", "busy", "none", "z", "a");
    Map<String, String> values =
        cache.getAll(
            keys,
            missing -> {
              calls.add(missing);
              elsewhere.finish("theirs");
              return Map.of("a", "1", "z", "2", "unasked", "3");
            });
    assertThat(values.toString()).isEqualTo("{z=2, hit=cached, busy=theirs, a=1}");
    assertThat(calls).containsExactly(Set.of("z", "none", "a"));
    assertThat(cache.async().getAll(keys, missing -> null).join()).isEqualTo(values);
    assertThat(cache.getAll(List.of(), missing -> null)).isEmpty();
  }

  @Test
  void aBulkLoaderMayAskForAKeyThatAnotherProcessIsLoading() {
    Cache<String> cache = strings(service);
    HeldLoad elsewhere = new HeldLoad(strings(otherService), "busy");
    Map<String, String> values =
        cache.getAll(
            List.of("a", "busy"),
            missing -> {
              elsewhere.finish(null);
              server.del(stored("busy"));
              return Map.of("a", cache.get("busy", key -> "nested"));
            });
    assertThat(values).isEqualTo(Map.of("a", "nested", "busy", "nested"));
  }

  @Test
  void writeThroughGoesToTheDatabaseFirst() {
    Map<String, String> database = new HashMap<>();
    Cache<String> cache =
        strings(
            service,
            options ->
                options.writeThrough(
                    (key, value) -> {
                      if (value.isEmpty()) {
                        throw new IllegalArgumentException("empty");
                      }
                      database.put(key, value);
                    }));
    cache.set("a", "1", ofMinutes(1));
    assertThat(cache.update("a", "2")).isTrue();
    assertThatIllegalArgumentException().isThrownBy(() -> cache.set("a", ""));
    assertThat(database).isEqualTo(Map.of("a", "2"));
    assertThat(cache.get("a")).isEqualTo("2");
    assertTtl("a", ofMinutes(1));
  }

  @Test
  void writeThroughsThatCrossLeaveNoValue() {
    Cache<String> quick =
        strings(otherService, options -> options.writeThrough((key, value) -> {}));
    strings(service, options -> options.writeThrough((key, value) -> quick.set(key, "quick")))
        .set("a", "slow");
    assertThat(quick.lookUp("a")).isEmpty();
  }

  /** Each key's value in the database only grows, so a stale value is a smaller one. */
  @Test
  void aRaceOfLoadsSetsAndInvalidationsLeavesNoStaleValue() {
    var database = new AtomicLongArray(3);
    var announced = new AtomicLongArray(3);
    List<Cache<Long>> caches =
        Stream.of(service, otherService)
            .map(
                owner ->
                    owner.cache(
                        name,
                        Long.class,
                        FIVE_MINUTES,
                        options ->
                            options.tags(
                                (key, value) -> key.equals("0") ? List.of("tag") : List.of())))
            .toList();
    Callers.run(
        9,
        seed -> {
          Random random = new Random(seed);
          for (int step = 0; step < 60; step++) {
            Cache<Long> cache = caches.get(random.nextInt(2));
            if (seed < 3) {
              long version = database.incrementAndGet(seed);
              switch (random.nextInt(seed == 0 ? 5 : 3)) {
                case 0 -> cache.set("" + seed, version);
                case 1 -> cache.update("" + seed, version);
                case 2 -> cache.invalidate("" + seed);
                default -> cache.invalidateTag("tag");
              }
              announced.set(seed, version);
              LockSupport.parkNanos(random.nextInt(1_000_000));
            } else {
              int key = random.nextInt(3);
              long least = announced.get(key);
              int loadNanos = random.nextInt(2_000_000);
              Function<String, Long> loader =
                  same -> {
                    long version = database.get(key);
                    LockSupport.parkNanos(loadNanos);
                    return version;
                  };
              assertThat(cache.get("" + key, loader)).isGreaterThanOrEqualTo(least);
            }
          }
        });
    for (int key = 0; key < 3; key++) {
      assertThat(caches.get(0).get("" + key)).isIn(null, database.get(key));
    }
  }
}
