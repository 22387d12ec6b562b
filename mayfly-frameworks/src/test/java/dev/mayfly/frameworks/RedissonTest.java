package dev.mayfly.frameworks;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Mayfly;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.redisson.Redisson;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

@Timeout(60)
class RedissonTest {
  private static final Mayfly MAYFLY = Mayfly.builder().start();
  private static final RedissonClient REDISSON = connect();

  @AfterAll
  static void stop() {
    REDISSON.shutdown(0, 5, SECONDS);
    MAYFLY.close();
  }

  @Test
  void theLockLetsOneThreadInAtATime() {
    RLock lock = REDISSON.getLock("lock");
    RBucket<Integer> counter = REDISSON.getBucket("counter");
    counter.set(0);
    Runnable increment =
        () -> {
          lock.lock();
          try {
            counter.set(counter.get() + 1);
          } finally {
            lock.unlock();
          }
        };
    try (var threads = Executors.newFixedThreadPool(4)) {
      IntStream.range(0, 100)
          .mapToObj(i -> CompletableFuture.runAsync(increment, threads))
          .toList()
          .forEach(CompletableFuture::join);
    }
    assertThat(counter.get()).isEqualTo(100);
    assertThat(lock.isLocked()).isFalse();
  }

  @Test
  void aMapCacheExpiresEntriesAndKeepsToItsSize() {
    RMapCache<String, String> cache = REDISSON.getMapCache("cache");
    cache.put("brief", "a", 1, MILLISECONDS);
    cache.put("lasting", "b", 1, HOURS, 30, SECONDS);
    while (cache.containsKey("brief")) { // Redisson judges by its own clock
      Thread.onSpinWait();
    }
    assertThat(cache.readAllMap()).containsOnlyKeys("lasting");
    assertThat(cache.remainTimeToLive("lasting")).isBetween(1L, 30_000L);

    RMapCache<Integer, Integer> small = REDISSON.getMapCache("small");
    small.setMaxSize(3);
    IntStream.range(0, 10).forEach(i -> small.put(i, i));
    assertThat(small.size()).isEqualTo(3);
  }

  private static RedissonClient connect() {
    Config config = new Config();
    config
        .useSingleServer()
        .setAddress("redis://127.0.0.1:" + MAYFLY.port())
        .setConnectionMinimumIdleSize(2);
    return Redisson.create(config);
  }
}
