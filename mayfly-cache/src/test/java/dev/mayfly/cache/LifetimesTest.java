package dev.mayfly.cache;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class LifetimesTest extends OnEveryDeployment {
  @Test
  void aLoadedValueHasTheCachesTtlAndSetCanOverrideIt() {
    Cache<String> cache = strings(service);
    assertThat(cache.get("a", key -> "loaded")).isEqualTo("loaded");
    assertThat(cache.get("a", NO_LOAD)).isEqualTo("loaded");
    assertTtl("a", ofMinutes(5));
    cache.set("a", "set", ofMinutes(1));
    assertThat(cache.get("a")).isEqualTo("set");
    assertTtl("a", ofMinutes(1));
    cache.invalidate("a");
    assertThat(cache.lookUp("a")).isEmpty();
  }

  @Test
  void jitterSpreadsTtls() {
    Cache<String> cache = service.cache(name, String.class, FIVE_MINUTES.jitter(ofHours(1)));
    var ttls = new LongSummaryStatistics();
    for (int i = 0; i < 40; i++) {
      cache.set("k", "v");
      ttls.accept(server.ttl(stored("k")));
    }
    assertThat(ttls.getMin()).isBetween(290L, 2100L);
    assertThat(ttls.getMax()).isBetween(2100L, 3900L);
  }

  @Test
  void notFoundHasItsOwnTime() {
    Cache<String> cache = strings(service);
    assertThat(cache.get("a", key -> null)).isNull();
    assertThat(cache.get("a", NO_LOAD)).isNull();
    assertThat(cache.lookUp("a")).contains(new Cached<>(null));
    assertTtl("a", ofSeconds(30));
    service.cache(name, String.class, FIVE_MINUTES.notFound(ofMinutes(2))).get("b", key -> null);
    assertTtl("b", ofMinutes(2));
    service.cache(name, String.class, FIVE_MINUTES.notFound(Duration.ZERO)).get("c", key -> null);
    assertThat(server.exists(stored("c"))).isZero();
  }

  @Test
  void aComputedLifetimeComesFromTheValue() {
    Cache<Integer> cache =
        service.cache(
            name, Integer.class, Lifetime.computed(Integer.class, minutes -> ofMinutes(minutes)));
    assertThat(cache.get("a", key -> 7)).isEqualTo(7);
    assertTtl("a", ofMinutes(7));
    cache.set("a", -1);
    assertThat(cache.get("b", key -> 0)).isZero();
    assertThat(server.exists(stored("a"), stored("b"))).isZero();
  }

  @Test
  void readsExtendASlidingValueButNotNotFound() {
    Cache<String> cache = service.cache(name, String.class, Lifetime.sliding(ofMinutes(30)));
    cache.set("a", "v");
    cache.set("none", null);
    leave("a", ofMinutes(1));
    assertThat(cache.getAll(List.of("a", "none"), keys -> null)).isEqualTo(Map.of("a", "v"));
    assertTtl("a", ofMinutes(30));
    assertTtl("none", ofSeconds(30));
  }

  @Test
  void aSlidingValueStopsAtItsGreatestAgeEvenAfterAnUpdate() {
    Cache<String> cache =
        service.cache(name, String.class, Lifetime.sliding(ofMinutes(30)).maxAge(ofMinutes(10)));
    cache.get("a", key -> "v");
    assertThat(cache.update("a", "w")).isTrue();
    leave("a", ofMinutes(1));
    assertThat(cache.get("a")).isEqualTo("w");
    assertTtl("a", ofMinutes(10));
  }

  @Test
  void updateKeepsTheTtlAndCreatesNothing() {
    Cache<String> cache = strings(service);
    cache.set("a", "old", ofMinutes(1));
    assertThat(cache.update("a", "new")).isTrue();
    assertThat(cache.get("a")).isEqualTo("new");
    assertTtl("a", ofMinutes(1));
    cache.set("none", null);
    assertThat(cache.update("none", "new")).isFalse();
    assertThat(cache.update("absent", "new")).isFalse();
    assertThat(server.exists(stored("none"), stored("absent"))).isZero();
  }

  @Test
  void shortenOnlyShortensAndReadsDoNotUndoIt() {
    Cache<String> cache = service.cache(name, String.class, Lifetime.sliding(ofMinutes(5)));
    cache.set("a", "v");
    assertThat(cache.shorten("a", ofHours(1))).isFalse();
    assertTtl("a", ofMinutes(5));
    assertThat(cache.shorten("a", ofMinutes(1))).isTrue();
    assertThat(cache.get("a")).isEqualTo("v");
    assertTtl("a", ofMinutes(1));
    assertThat(cache.shorten("absent", ofMinutes(1))).isFalse();
  }

  @Test
  void keysOutsideANamedCacheHaveTtlsToo() {
    service.set(stored("banner"), "text", ofSeconds(30));
    assertThat(service.update(stored("banner"), new Product("tea", 3))).isTrue();
    assertThat(service.get(stored("banner"), Product.class)).isEqualTo(new Product("tea", 3));
    assertTtl("banner", ofSeconds(30));
    assertThat(service.shorten(stored("banner"), ofSeconds(15))).isTrue();
    service.invalidate(stored("banner"));
    assertThat(service.get(stored("banner"), Product.class)).isNull();
  }

  @Test
  void noCallTakesATtlThatNeverEnds() {
    Cache<String> cache = strings(service);
    for (Duration bad : List.of(Duration.ZERO, ofSeconds(-1), ofSeconds(Long.MAX_VALUE))) {
      assertThatIllegalArgumentException().isThrownBy(() -> Lifetime.of(bad));
      assertThatIllegalArgumentException().isThrownBy(() -> cache.set("a", "v", bad));
      assertThatIllegalArgumentException().isThrownBy(() -> cache.shorten("a", bad));
      assertThatIllegalArgumentException().isThrownBy(() -> service.set("a", "v", bad));
    }
    assertThat(cache.lookUp("a")).isEmpty();
  }

  @Test
  void aValueIsRefreshedOnceAheadOfExpiry() {
    Cache<String> cache = strings(service, options -> options.refreshAhead(ofMinutes(1)));
    cache.set("a", "old");
    assertThat(cache.get("a", NO_LOAD)).isEqualTo("old");
    leave("a", ofSeconds(50));
    var loads = new AtomicInteger();
    var loaded = new CompletableFuture<String>();
    Function<String, String> loader =
        key -> {
          loads.incrementAndGet();
          return loaded.join();
        };
    assertThat(cache.get("a", loader)).isEqualTo("old");
    Eventually.until("the refresh begins", () -> loads.get() == 1);
    assertThat(cache.get("a", loader)).isEqualTo("old");
    assertThat(
            strings(otherService, options -> options.refreshAhead(ofMinutes(1))).get("a", loader))
        .isEqualTo("old");
    assertThat(strings(otherService).get("a", NO_LOAD)).isEqualTo("old");
    loaded.complete("new");
    Eventually.until("the refresh ends", () -> "new".equals(cache.get("a")));
    assertTtl("a", ofMinutes(5));
    assertThat(loads).hasValue(1);
  }

  @Test
  void aFailedRefreshLeavesTheValueAndItsTtl() {
    Cache<String> cache = strings(service, options -> options.refreshAhead(ofMinutes(1)));
    cache.set("a", "old", ofSeconds(50));
    assertThat(cache.get("a", LifetimesTest::broken)).isEqualTo("old");
    Eventually.until("the refresh fails", () -> count("faults", "kind", "refresh") == 1);
    assertThat(cache.get("a")).isEqualTo("old");
    assertTtl("a", ofSeconds(50));
  }

  @Test
  void aStaleValueIsServedOnlyWhileTheLoaderFails() {
    Cache<String> cache = strings(service, options -> options.serveStale(ofMinutes(10)));
    cache.set("a", "old");
    assertTtl("a", ofMinutes(15));
    leave("a", ofMinutes(9));
    assertThat(cache.get("a")).isNull();
    assertThat(strings(otherService).get("a")).as("to a cache without the option").isNull();
    assertThat(cache.get("a", LifetimesTest::broken)).isEqualTo("old");
    assertTtl("a", ofMinutes(9));
    assertThat(cache.get("a", key -> "new")).isEqualTo("new");
    cache.invalidate("a");
    assertThatIllegalStateException().isThrownBy(() -> cache.get("a", LifetimesTest::broken));
  }

  private static String broken(String key) {
    throw new IllegalStateException("The database is down");
  }
}
