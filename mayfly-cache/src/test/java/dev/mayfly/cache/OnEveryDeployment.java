package dev.mayfly.cache;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class of tests on each deployment, with two services in place of two processes. */
@ParameterizedClass
@EnumSource(Deployment.class)
@Timeout(60)
abstract class OnEveryDeployment {
  record Product(String name, int cents) {}

  static final Lifetime FIVE_MINUTES = Lifetime.of(ofMinutes(5));
  static final Function<String, String> NO_LOAD =
      key -> {
        throw new AssertionError("Loaded " + key);
      };

  private static final AtomicInteger NAMES = new AtomicInteger();

  static CacheService service;
  static CacheService otherService;
  static MeterRegistry metrics;
  static RedisClusterCommands<String, String> server;

  @Parameter Deployment deployment;

  /** The name of this test's cache. */
  final String name = "cache" + NAMES.incrementAndGet();

  @BeforeParameterizedClassInvocation
  static void connect(Deployment deployment) {
    metrics = new SimpleMeterRegistry();
    service = Deployment.builder(deployment.uri()).metrics(metrics).connect();
    otherService = Deployment.builder(deployment.uri()).connect();
    server = deployment.commands();
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  static void disconnect() {
    service.close();
    otherService.close();
    assertThat(server.keys("*")).as("keys without a TTL").noneMatch(key -> server.pttl(key) == -1);
    server.flushall();
  }

  Cache<String> strings(CacheService owner) {
    return strings(owner, options -> {});
  }

  Cache<String> strings(CacheService owner, Consumer<CacheOptions<String>> options) {
    return owner.cache(name, String.class, FIVE_MINUTES, options);
  }

  String stored(String key) {
    return name + ":" + key;
  }

  /** Ages a key, without waiting, until this much of its TTL is left. */
  void leave(String key, Duration left) {
    assertThat(server.pexpire(stored(key), left)).isTrue();
  }

  void assertTtl(String key, Duration expected) {
    assertThat(server.pttl(stored(key)))
        .isPositive()
        .isBetween(expected.minusSeconds(9).toMillis(), expected.toMillis());
  }

  double count(String meter, String tag, String value) {
    return metrics.get("mayfly.cache." + meter).tags("cache", name, tag, value).counter().count();
  }
}
