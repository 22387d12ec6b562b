package dev.mayfly.cache;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.core.type.TypeReference;

class ValuesTest extends OnEveryDeployment {
  @Test
  void genericTypesAreJsonWithoutClassNames() {
    var type = new TypeReference<Map<LocalDate, List<Product>>>() {};
    var value = Map.of(LocalDate.of(2026, 1, 2), List.of(new Product("thé", 3)));
    service.cache(name, type, FIVE_MINUTES).set("a", value);
    assertThat(otherService.cache(name, type, FIVE_MINUTES).get("a")).isEqualTo(value);
    assertThat(server.get(stored("a")))
        .isEqualTo("V,,\n{\"2026-01-02\":[{\"name\":\"thé\",\"cents\":3}]}");
  }

  @Test
  void aClassNameInTheDataIsOnlyData() {
    server.psetex(stored("a"), 60_000, "V,,\n{\"@class\":\"java.util.Date\"}");
    assertThat(service.cache(name, Object.class, FIVE_MINUTES).get("a"))
        .isEqualTo(Map.of("@class", "java.util.Date"));
  }

  @Test
  void aCodecMayWriteAnyBytes() {
    Codec<byte[]> raw =
        new Codec<>() {
          @Override
          public byte[] encode(byte[] value) {
            return value;
          }

          @Override
          public byte[] decode(byte[] bytes) {
            return bytes;
          }
        };
    Cache<byte[]> cache = service.cache(name, raw, Lifetime.sliding(ofMinutes(1)));
    Random random = new Random(1);
    for (int size : new int[] {0, 1, 100_000}) {
      byte[] value = new byte[size];
      random.nextBytes(value);
      cache.get("{" + size + "} é\n", key -> value);
      assertThat(cache.get("{" + size + "} é\n")).isEqualTo(value);
    }
  }

  @Test
  void anUnreadableValueIsAMissAndIsReplaced() {
    Cache<Product> cache = service.cache(name, Product.class, FIVE_MINUTES);
    Product tea = new Product("tea", 3);
    for (String junk :
        List.of("", "junk", "L\n", "V,,\n{", "V,,\n[1]", "V,,\nnull", "Vx\n{}", "V,, tag\n{}")) {
      server.psetex(stored("a"), 60_000, junk);
      assertThat(cache.get("a")).as(junk).isNull();
      assertThat(cache.get("a", key -> tea)).as(junk).isEqualTo(tea);
      assertThat(cache.get("a")).as(junk).isEqualTo(tea);
    }
    assertThat(count("faults", "kind", "unreadable")).isPositive();
    server.rpush(stored("list"), "item");
    assertThat(cache.get("list", key -> tea)).isEqualTo(tea);
    assertThat(cache.get("list")).isEqualTo(tea);
  }

  @Test
  void aHitIsOneCommandAndSoIsABulkHitOutsideACluster() {
    Cache<String> cache = strings(service);
    List<String> keys = List.of("a", "b", "c");
    keys.forEach(key -> cache.set(key, "v"));
    deployment.nodes.forEach(RedisCommands::configResetstat);
    cache.get("a", NO_LOAD);
    cache.getAll(keys, missing -> null);
    long commands =
        deployment.nodes.stream()
            .flatMap(node -> node.info("commandstats").lines())
            .filter(line -> line.matches("cmdstat_(m?get|eval|pttl).*"))
            .mapToLong(line -> Long.parseLong(line.split("[=,]", 3)[1]))
            .sum();
    assertThat(commands).isEqualTo(deployment == Deployment.CLUSTER ? 4 : 2);
  }

  @Test
  void metricsCountWhatHappened() {
    Cache<String> cache = strings(service);
    cache.get("a", key -> "v");
    cache.getAll(List.of("a", "b", "c"), keys -> Map.of());
    cache.async().set("a", "w").join();
    cache.async().invalidate("a").join();
    assertThat(count("gets", "result", "hit")).isEqualTo(1);
    assertThat(count("gets", "result", "miss")).isEqualTo(3);
    assertThat(count("puts", "cache", name)).isEqualTo(1);
    assertThat(count("invalidations", "cache", name)).isEqualTo(1);
    assertThat(
            metrics
                .get("mayfly.cache.loads")
                .tags("cache", name, "result", "success")
                .timer()
                .count())
        .isEqualTo(2);
  }

  @Test
  void invalidateAllRemovesOneCacheAndNoOther() {
    Cache<String> starred = service.cache(name + "*", String.class, FIVE_MINUTES);
    Cache<String> nested = service.cache(name + "*:b", String.class, FIVE_MINUTES);
    nested.set("c", "nested");
    strings(service).set("c", "plain");
    List<String> keys = IntStream.range(0, 1500).mapToObj(i -> "b:" + i).toList();
    Futures.each(keys, key -> starred.async().set(key, "v")).join();
    starred.invalidateAll();
    assertThat(server.keys(name + "\\*:*")).isEmpty();
    assertThat(nested.get("c")).isEqualTo("nested");
    assertThat(strings(service).get("c")).isEqualTo("plain");
  }

  @Test
  void aTagInvalidatesTheValuesThatBearIt() {
    Cache<String> cache = tagged(service);
    cache.set("a", "red,big one");
    cache.get("b", key -> "red");
    cache.set("c", "red");
    cache.update("c", "big one");
    tagged(otherService).invalidateTag("red");
    assertThat(cache.getAll(List.of("a", "b", "c"), keys -> Map.of("a", "red")))
        .isEqualTo(Map.of("a", "red", "c", "big one"));
    assertThat(cache.get("a")).isEqualTo("red");
    cache.invalidateTag("big one");
    assertThat(cache.get("c")).isNull();
  }

  @Test
  void aLoadThatBeganBeforeItsTagWasInvalidatedIsDropped() {
    Cache<String> cache = tagged(service);
    cache.set("earlier", "blue");
    HeldLoad red = new HeldLoad(cache, "a");
    HeldLoad blue = new HeldLoad(cache, "b");
    tagged(otherService).invalidateTag("red");
    red.finish("red");
    blue.finish("blue");
    assertThat(cache.get("a")).isNull();
    assertThat(cache.get("b")).isEqualTo("blue");
  }

  @Test
  void evictingATagsKeysNeverBringsAValueBack() {
    Cache<String> cache = tagged(service);
    cache.set("a", "red");
    HeldLoad load = new HeldLoad(cache, "b");
    server.del("{" + name + "}:epoch", "{" + name + "}:tag:red");
    cache.invalidateTag("red");
    cache.set("c", "red");
    load.finish("red");
    assertThat(cache.getAll(List.of("a", "b", "c"), keys -> Map.of())).containsOnlyKeys("c");
  }

  @Test
  void aTagOutlivesASlidingValue() {
    Cache<String> cache =
        service.cache(
            name,
            String.class,
            Lifetime.sliding(ofHours(1)),
            options -> options.tags((key, value) -> List.of(value)));
    cache.set("a", "red");
    server.pexpire("{" + name + "}:tag:red", 60_000);
    assertThat(cache.get("a")).isEqualTo("red");
    assertThat(server.pttl("{" + name + "}:tag:red")).isGreaterThan(ofHours(1).toMillis());
  }

  private Cache<String> tagged(CacheService owner) {
    return strings(owner, options -> options.tags((key, value) -> List.of(value.split(",", -1))));
  }
}
