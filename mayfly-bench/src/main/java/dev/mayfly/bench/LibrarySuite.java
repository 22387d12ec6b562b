package dev.mayfly.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;

import dev.mayfly.cache.Cache;
import dev.mayfly.cache.CacheService;
import dev.mayfly.cache.Lifetime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;

/** One thread's cache hits through CacheService and through Spring's RedisCacheManager. */
final class LibrarySuite {
  static final Suite SUITE =
      Suite.of("library", new Suite.Row("cache-hits", LibrarySuite::measure));

  private static final List<String> KEYS =
      IntStream.range(0, 100).mapToObj(String::valueOf).toList();
  private static final Duration TTL = ofMinutes(30);
  private static final long ROUND_NANOS = ofMillis(50).toNanos();
  private static final int WARM_UP_ROUNDS = 60;
  private static final int ROUNDS = 41;

  public record Product(String id, String name, long cents, boolean inStock) {}

  private LibrarySuite() {}

  private static List<Figure> measure(Contender contender) {
    try (Trial trial = new Trial(contender);
        CacheService service = CacheService.connect("redis://127.0.0.1:" + trial.port())) {
      var connections = new LettuceConnectionFactory("127.0.0.1", trial.port());
      connections.start();
      try {
        return compare(trial, service, springCache(connections));
      } finally {
        connections.destroy();
      }
    }
  }

  private static List<Figure> compare(
      Trial trial, CacheService service, org.springframework.cache.Cache spring) {
    Cache<Product> remote = service.cache("remote", Product.class, Lifetime.of(TTL));
    for (String key : KEYS) {
      remote.set(key, product(key));
      spring.get(key, () -> product(key));
    }
    Runnable remoteHits = eachKey(key -> remote.get(key, LibrarySuite::miss));
    double commands = commandsIn(trial, remoteHits);

    Cache<Product> local =
        service.cache("local", Product.class, Lifetime.of(TTL), options -> options.localTier(1000));
    KEYS.forEach(key -> local.set(key, product(key)));
    double[] micros =
        microsPerRun(
            eachKey(key -> spring.get(key, Product.class)),
            remoteHits,
            eachKey(key -> local.get(key, LibrarySuite::miss)),
            () -> remote.getAll(KEYS, LibrarySuite::miss));
    double springMicros = micros[0];
    return List.of(
        Figure.cost("Spring's hit, µs", springMicros / KEYS.size()),
        Figure.cost("remote hit, µs", micros[1] / KEYS.size()),
        Figure.cost("remote hit, commands", commands / KEYS.size()),
        Figure.gain("remote hit, times Spring's speed", springMicros / micros[1]),
        Figure.cost("local hit, µs", micros[2] / KEYS.size()),
        Figure.gain("local hit, times Spring's speed", springMicros / micros[2]),
        Figure.cost("bulk get of 100, µs", micros[3]),
        Figure.gain("bulk get, times the speed of Spring's 100 gets", springMicros / micros[3]));
  }

  /** The same JSON, client and TTL as the library has. */
  private static org.springframework.cache.Cache springCache(LettuceConnectionFactory connections) {
    var json = SerializationPair.fromSerializer(new JacksonJsonRedisSerializer<>(Product.class));
    var settings =
        RedisCacheConfiguration.defaultCacheConfig().entryTtl(TTL).serializeValuesWith(json);
    return requireNonNull(
        RedisCacheManager.builder(connections).cacheDefaults(settings).build().getCache("spring"));
  }

  /** The median of each task's rounds. The tasks take turns, so that noise falls on all alike. */
  private static double[] microsPerRun(Runnable... tasks) {
    double[][] rounds = new double[tasks.length][WARM_UP_ROUNDS + ROUNDS];
    for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      for (int task = 0; task < tasks.length; task++) {
        long start = System.nanoTime();
        int runs = 0;
        for (; System.nanoTime() - start < ROUND_NANOS; runs++) {
          tasks[task].run();
        }
        rounds[task][round] = (System.nanoTime() - start) / 1e3 / runs;
      }
    }
    return Arrays.stream(rounds)
        .mapToDouble(
            times -> Arrays.stream(times).skip(WARM_UP_ROUNDS).sorted().toArray()[ROUNDS / 2])
        .toArray();
  }

  private static long commandsIn(Trial trial, Runnable task) {
    LongSupplier count =
        () ->
            Long.parseLong(
                trial
                    .client()
                    .info("stats")
                    .replaceAll("(?s).*total_commands_processed:(\\d+).*", "$1"));
    long before = count.getAsLong();
    task.run();
    return count.getAsLong() - before - 1; // One of them is INFO.
  }

  private static Runnable eachKey(Function<String, @Nullable Product> get) {
    return () -> KEYS.forEach(key -> requireNonNull(get.apply(key), "A measured read missed"));
  }

  private static Product product(String key) {
    return new Product(key, "A product with a name of ordinary length", 1999, true);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
  private static <T> T miss(Object key) {
    throw new IllegalStateException("A measured read missed " + key);
  }
}
