package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/**
 * An application's caches on one Mayfly, Valkey or Redis deployment. Make one, share it between
 * threads, and close it at the end.
 *
 * <pre>{@code
 * try (CacheService service = CacheService.connect("redis://127.0.0.1:6379")) {
 *   Cache<Product> products = service.cache("product", Product.class, Lifetime.of(ofMinutes(5)));
 *   Product product = products.get("42", database::find);
 * }
 * }</pre>
 */
public final class CacheService implements AutoCloseable {
  private static final int POOL_THREADS = 32;

  /** Keys outside a named cache are never written without a TTL of their own. */
  private static final Lifetime UNUSED_LIFETIME = Lifetime.of(Duration.ofSeconds(1));

  private final ThreadPoolExecutor ownPool;
  private final Executor pool;
  private final Link link;
  private final Leases leases;
  private final String prefix;
  private final ObjectMapper mapper;
  private final MeterRegistry registry;
  private final Map<String, Region> regions = new ConcurrentHashMap<>();
  private final Map<JavaType, Codec<?>> jsonCodecs = new ConcurrentHashMap<>();

  private CacheService(Builder builder) {
    // Steps that are left when the pool closes still run, so that no caller waits for ever.
    ownPool =
        new ThreadPoolExecutor(
            POOL_THREADS,
            POOL_THREADS,
            30,
            SECONDS,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory("mayfly-cache", true),
            (step, closedPool) -> step.run());
    ownPool.allowCoreThreadTimeOut(true);
    pool = requireNonNullElse(builder.executor, ownPool);
    prefix = builder.prefix;
    mapper = requireNonNullElseGet(builder.mapper, JsonMapper::shared);
    registry = builder.registry;
    link = new Link(builder.uris, builder.timeout, ownPool);
    leases = new Leases(builder.leaseMillis, builder.longestLoadMillis);
    leases.start(link);
  }

  /** Connects with the default settings. See {@link #builder}. */
  public static CacheService connect(String... uris) {
    return builder(uris).connect();
  }

  /**
   * Begins a service with settings of its own.
   *
   * @param uris the address of a server ({@code redis://} or {@code rediss://}), of Sentinels
   *     ({@code redis-sentinel://host:26379,host2:26379#name}), or of one or more Cluster nodes
   */
  public static Builder builder(String... uris) {
    return new Builder(List.of(uris));
  }

  public <V> Cache<V> cache(String name, Class<V> type, Lifetime lifetime) {
    return cache(name, json(type), lifetime);
  }

  public <V> Cache<V> cache(String name, TypeReference<V> type, Lifetime lifetime) {
    return cache(name, json(type), lifetime);
  }

  public <V> Cache<V> cache(String name, Codec<V> codec, Lifetime lifetime) {
    return cache(name, codec, lifetime, options -> {});
  }

  public <V> Cache<V> cache(
      String name, Class<V> type, Lifetime lifetime, Consumer<CacheOptions<V>> options) {
    return cache(name, json(type), lifetime, options);
  }

  /** A cache whose keys are {@code name:key} on the server. */
  public <V> Cache<V> cache(
      String name, Codec<V> codec, Lifetime lifetime, Consumer<CacheOptions<V>> options) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("A cache needs a name");
    }
    CacheOptions<V> chosen = new CacheOptions<>();
    options.accept(chosen);
    return new Cache<>(region(name), requireNonNull(codec), requireNonNull(lifetime), chosen);
  }

  public <V> Codec<V> json(Class<V> type) {
    return json(mapper.constructType(type));
  }

  /** The JSON codec of a generic type: {@code json(new TypeReference<List<Product>>() {})}. */
  public <V> Codec<V> json(TypeReference<V> type) {
    return json(mapper.constructType(type));
  }

  /** The JSON codec of a type that is known only at run time. */
  @SuppressWarnings("unchecked") // The caller says that V is this type.
  public <V> Codec<V> json(JavaType type) {
    return (Codec<V>) jsonCodecs.computeIfAbsent(type, same -> new JsonCodec<>(mapper, type));
  }

  /** Sets a key outside any named cache to a value as JSON. */
  public void set(String key, Object value, Duration ttl) {
    unnamed(Object.class).set(key, value, ttl);
  }

  /** The value of a key outside any named cache, or null. */
  public <V> @Nullable V get(String key, Class<V> type) {
    return unnamed(type).get(key);
  }

  /** See {@link Cache#update}. */
  public boolean update(String key, Object value) {
    return unnamed(Object.class).update(key, value);
  }

  /** See {@link Cache#shorten}. */
  public boolean shorten(String key, Duration ttl) {
    return unnamed(Object.class).shorten(key, ttl);
  }

  public void invalidate(String key) {
    unnamed(Object.class).invalidate(key);
  }

  @Override
  public void close() {
    regions.values().forEach(Region::stopLocalTier);
    link.close();
    ownPool.shutdown();
  }

  private <V> Cache<V> unnamed(Class<V> type) {
    return new Cache<>(region(""), json(type), UNUSED_LIFETIME, new CacheOptions<>());
  }

  private Region region(String name) {
    link.checkOpen();
    return regions.computeIfAbsent(
        name, same -> new Region(prefix, name, link, leases, pool, registry));
  }

  /** The settings that all of a service's caches share. */
  public static final class Builder {
    private final List<String> uris;
    private Duration timeout = Duration.ofSeconds(1);
    private long leaseMillis = 5_000;
    private long longestLoadMillis = 300_000;
    private String prefix = "";
    private MeterRegistry registry = Metrics.globalRegistry;
    private @Nullable ObjectMapper mapper;
    private @Nullable Executor executor;

    private Builder(List<String> uris) {
      if (uris.isEmpty()) {
        throw new IllegalArgumentException("A CacheService needs the address of a server");
      }
      this.uris = uris;
    }

    /** How long the server may take over a command. The default is 1 second. */
    public Builder timeout(Duration timeout) {
      this.timeout = Duration.ofMillis(Durations.positiveMillis("The timeout", timeout));
      return this;
    }

    /** How soon another process takes over the load of one that died. The default is 5 seconds. */
    public Builder lease(Duration lease) {
      leaseMillis = Durations.positiveMillis("The lease", lease);
      return this;
    }

    /** After this long a load counts as hung, and loses its lease. The default is 5 minutes. */
    public Builder longestLoad(Duration longest) {
      longestLoadMillis = Durations.positiveMillis("The longest load", longest);
      return this;
    }

    /** Starts every key with this, to keep applications on one server apart. */
    public Builder keyPrefix(String prefix) {
      if (prefix.contains("{") || prefix.contains("}")) {
        throw new IllegalArgumentException("A key prefix cannot hold braces: " + prefix);
      }
      this.prefix = prefix;
      return this;
    }

    public Builder json(ObjectMapper mapper) {
      this.mapper = requireNonNull(mapper);
      return this;
    }

    /** The default is Micrometer's global registry. */
    public Builder metrics(MeterRegistry registry) {
      this.registry = requireNonNull(registry);
      return this;
    }

    /** Runs asynchronous calls and refreshes, and must accept every task. */
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor);
      return this;
    }

    /**
     * Succeeds even if the server is down, and then connects in the background.
     *
     * @throws CacheException if the server refuses the password or the database
     */
    public CacheService connect() {
      return new CacheService(this);
    }
  }
}
