package dev.mayfly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.cache.CacheException;
import dev.mayfly.spring.Catalog.Product;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Timeout(60)
class StarterTest {
  private static final Product TEA = new Product("tea", 3);
  private static final Product JAM = new Product("jam", 5);

  private static ServerProcess process;
  private static RedisClient client;
  private static RedisCommands<String, String> server;
  private static ConfigurableApplicationContext context;
  private static Catalog catalog;

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @EnableCaching
  static class Application {
    @Bean
    Catalog catalog() {
      return new Catalog();
    }

    @Bean
    MeterRegistry registry() {
      return new SimpleMeterRegistry();
    }
  }

  @BeforeAll
  static void start() {
    process = Peer.VALKEY.start();
    client = RedisClient.create("redis://127.0.0.1:" + process.port());
    server = client.connect().sync();
    context = run(process.port());
    catalog = context.getBean(Catalog.class);
  }

  @AfterAll
  static void stop() {
    context.close();
    client.shutdown();
    process.close();
  }

  @Test
  void valuesAndNullsAreCachedForTheTimesInTheSettings() {
    assertThat(catalog.find(1, () -> TEA)).isEqualTo(TEA);
    assertThat(catalog.find(1, () -> JAM)).isEqualTo(TEA);
    assertThat(server.ttl("products:1")).isBetween(280L, 300L);
    assertThat(server.get("products:1")).endsWith("\n{\"name\":\"tea\",\"cents\":3}");
    assertThat(catalog.find(2, () -> null)).isNull();
    assertThat(catalog.find(2, () -> JAM)).isNull();
    assertThat(server.ttl("products:2")).isBetween(1L, 20L);
    assertThat(
            context
                .getBean(MeterRegistry.class)
                .get("mayfly.cache.gets")
                .tags("cache", "products", "result", "hit")
                .counter()
                .count())
        .isPositive();
  }

  @Test
  void putAndEvictChangeWhatIsRead() {
    catalog.save(3, TEA);
    assertThat(catalog.find(3, () -> JAM)).isEqualTo(TEA);
    assertThat(context.getBean(CacheManager.class).getCache("products").get(3L, Product.class))
        .isEqualTo(TEA);
    catalog.delete(3);
    assertThat(catalog.find(3, () -> JAM)).isEqualTo(JAM);
    catalog.deleteAll();
    assertThat(catalog.find(3, () -> TEA)).isEqualTo(TEA);
  }

  @Test
  void aCallThatBeganBeforeAnEvictionIsNotCached() {
    catalog.find(
        4,
        () -> {
          catalog.delete(4);
          return TEA;
        });
    assertThat(catalog.find(4, () -> JAM)).isEqualTo(JAM);
  }

  @Test
  void syncCallsShareOneLoad() throws Exception {
    var loads = new AtomicInteger();
    var calling = new CountDownLatch(20);
    Callable<Product> call =
        () -> {
          calling.countDown();
          return catalog.findOnce(
              5,
              () -> {
                loads.incrementAndGet();
                calling.await();
                return TEA;
              });
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Product> result : threads.invokeAll(Collections.nCopies(20, call))) {
      assertThat(result.get()).isEqualTo(TEA);
    }
    threads.shutdown();
    assertThat(loads).hasValue(1);
  }

  @Test
  void aCheckedExceptionReachesTheCallerAndIsNotCached() throws Exception {
    var failure = new IOException("down");
    assertThatThrownBy(
            () ->
                catalog.findOnce(
                    6,
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(catalog.findOnce(6, () -> TEA)).isEqualTo(TEA);
  }

  @Test
  void valuesComeBackAsTheMethodsType() {
    for (Product result : List.of(TEA, JAM)) {
      assertThat(catalog.maybe(7, result)).contains(TEA);
      assertThat(catalog.later(8, result).join()).isEqualTo(TEA);
      assertThat(catalog.mono(9, result).block()).isEqualTo(TEA);
      assertThat(catalog.flux(10, List.of(result)).collectList().block()).containsExactly(TEA);
      assertThat(catalog.grouped(11, Map.of(1L, List.of(result))))
          .isEqualTo(Map.of(1L, List.of(TEA)));
    }
  }

  @Test
  void differentArgumentsAreDifferentKeys() {
    assertThat(catalog.join("a, b", "c")).isEqualTo("a, b|c");
    assertThat(catalog.join("a", "b, c")).isEqualTo("a|b, c");
    assertThat(server.ttl("userSessions:[\"a\",\"b, c\"]")).isBetween(1780L, 1800L);
    assertThat(CacheKeys.text(TEA)).isEqualTo("{\"name\":\"tea\",\"cents\":3}");
    assertThat(CacheKeys.text(new Opaque())).isEqualTo("{\"id\":7}");
    assertThat(CacheKeys.text(LocalDate.of(2026, 1, 2))).isEqualTo("2026-01-02");
  }

  @Test
  void aCacheWithoutALifetimeIsRefusedUnlessThereAreDefaults() {
    assertThatIllegalArgumentException()
        .isThrownBy(catalog::unlisted)
        .withMessageContaining("unlisted");
    try (var withDefaults =
        run(process.port(), "mayfly.cache.defaults.ttl=2m", "mayfly.cache.key-prefix=shop:")) {
      withDefaults.getBean(Catalog.class).unlisted();
      assertThat(server.ttl("shop:unlisted:[]")).isBetween(100L, 120L);
    }
  }

  @Test
  void withoutAServerMethodsRunAndEvictionsAreReported() {
    try (var down = run(ServerProcess.freePort())) {
      Catalog alone = down.getBean(Catalog.class);
      assertThat(alone.find(1, () -> TEA)).isEqualTo(TEA);
      assertThatThrownBy(() -> alone.delete(1)).isInstanceOf(CacheException.class);
    }
  }

  @Test
  void mistakesInTheSettingsStopTheStart() {
    assertThatThrownBy(() -> run(process.port(), "mayfly.cache.caches.odd.jitter=1s"))
        .hasStackTraceContaining("Cache 'odd': Give either ttl or sliding");
    assertThatThrownBy(() -> run(process.port(), "mayfly.cache.caches.products.tll=1s"))
        .hasStackTraceContaining("products.tll");
  }

  @Test
  void springsOwnSwitchTurnsItOff() {
    try (var off = run(process.port(), "spring.cache.type=none")) {
      assertThat(off.getBean(CacheManager.class)).isInstanceOf(NoOpCacheManager.class);
    }
  }

  @Test
  void onlyCommasBetweenAddressesSplitThem() {
    assertThat(uris("redis://a:1, rediss://b:2")).containsExactly("redis://a:1", "rediss://b:2");
    assertThat(uris("redis-sentinel://a:1,b:2#main"))
        .containsExactly("redis-sentinel://a:1,b:2#main");
  }

  private static String[] uris(String setting) {
    return new MayflyCacheProperties(setting, "", null, null, null, null, Map.of()).uris();
  }

  private static ConfigurableApplicationContext run(int port, String... settings) {
    return new SpringApplicationBuilder(Application.class)
        .bannerMode(Banner.Mode.OFF)
        .properties("mayfly.cache.uri=redis://127.0.0.1:" + port)
        .properties(settings)
        .run();
  }

  private static final class Opaque {
    @SuppressWarnings("unused") // It is read as part of a key.
    private final int id = 7;
  }
}
