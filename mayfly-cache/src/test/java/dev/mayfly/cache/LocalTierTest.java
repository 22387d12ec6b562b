package dev.mayfly.cache;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KillArgs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalTierTest extends OnEveryDeployment {
  @Test
  void aChangeAnywhereDropsTheCopy() {
    Cache<String> cache = local(service);
    Cache<String> other =
        strings(otherService, options -> options.tags((key, value) -> List.of("tag")));
    List<Runnable> changes =
        List.of(
            () -> other.set("a", "new"),
            () -> other.invalidate("a"),
            () -> other.invalidateTag("tag"),
            other::invalidateAll,
            server::flushall);
    for (Runnable change : changes) {
      other.set("a", "old");
      awaitLocal(cache, "a", "old");
      change.run();
      Eventually.until("the copy is dropped", () -> !"old".equals(cache.get("a")));
    }
  }

  @Test
  void aProcessReadsItsOwnWritesAtOnce() {
    Cache<String> cache = local(service);
    for (int i = 0; i < 20; i++) {
      strings(service).set("a", "v" + i);
      assertThat(cache.get("a")).isEqualTo("v" + i);
      awaitLocal(cache, "a", "v" + i);
    }
  }

  @Test
  void aLostConnectionDropsEveryCopy() {
    Cache<String> cache = local(service);
    cache.set("a", "old");
    awaitLocal(cache, "a", "old");
    for (var node : deployment.nodes) {
      node.clientList()
          .lines()
          .filter(client -> client.matches(".* flags=\\w*t.*"))
          .forEach(
              client ->
                  node.clientKill(KillArgs.Builder.id(Long.parseLong(client.split("[= ]", 3)[1]))));
    }
    strings(otherService).set("a", "new");
    awaitLocal(cache, "a", "new");
  }

  @Test
  void aSlidingValueIsHeldLocallyAndStillSlides() {
    Cache<String> cache =
        service.cache(
            name, String.class, Lifetime.sliding(ofMinutes(30)), options -> options.localTier(10));
    cache.set("a", "v");
    awaitLocal(cache, "a", "v");
    leave("a", ofMinutes(10));
    Eventually.until(
        "it slides", () -> "v".equals(cache.get("a")) && server.ttl(stored("a")) > 1700);
  }

  @Test
  void cachesOfOneNameAndTwoTypesDoNotShareCopies() {
    Cache<String> cache = local(service);
    cache.set("a", "12");
    awaitLocal(cache, "a", "12");
    assertThat(
            service
                .cache(name, Integer.class, FIVE_MINUTES, options -> options.localTier(10))
                .get("a"))
        .isEqualTo(12);
  }

  @Test
  void aReplyThatWasOvertakenByNewsOfAChangeIsNotKept() {
    Codec<String> codec = service.json(String.class);
    var copy = new LocalTier.Copy(codec, new Cached<>("v"), Map.of(), ofMinutes(1));
    LocalTier tier = new LocalTier(10);
    tier.start();
    for (Runnable news : List.<Runnable>of(() -> tier.drop("a"), tier::clear)) {
      long ticket = tier.ticket("a");
      news.run();
      tier.keep("a", ticket, copy);
      assertThat(tier.get("a", codec)).isNull();
    }
    tier.keep("a", tier.ticket("a"), copy);
    assertThat(tier.get("a", codec)).isEqualTo(new Cached<>("v"));
  }

  private Cache<String> local(CacheService owner) {
    return strings(owner, options -> options.localTier(100));
  }

  private void awaitLocal(Cache<String> cache, String key, String value) {
    Eventually.until(
        "a local hit of " + value,
        () -> {
          double before = count("gets", "result", "local");
          return value.equals(cache.get(key)) && count("gets", "result", "local") > before;
        });
  }
}
