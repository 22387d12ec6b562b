package dev.mayfly.cache;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How long a cache keeps its values. It is immutable: each method returns a new lifetime. */
public final class Lifetime {
  private static final long DEFAULT_NOT_FOUND_MILLIS = 30_000;

  /** The times drawn for one write. Zero means not cached, not sliding and no greatest age. */
  record Term(long ttlMillis, long idleMillis, long maxAgeMillis) {}

  private final ToLongFunction<Object> baseMillis;
  private final boolean sliding;
  private final long jitterMillis;
  private final long maxAgeMillis;
  private final long notFoundMillis;

  private Lifetime(
      ToLongFunction<Object> baseMillis,
      boolean sliding,
      long jitterMillis,
      long maxAgeMillis,
      long notFoundMillis) {
    this.baseMillis = baseMillis;
    this.sliding = sliding;
    this.jitterMillis = jitterMillis;
    this.maxAgeMillis = maxAgeMillis;
    this.notFoundMillis = notFoundMillis;
  }

  /** A value expires this long after it was written. */
  public static Lifetime of(Duration ttl) {
    return constant(Durations.positiveMillis("A TTL", ttl), false);
  }

  /** A value expires this long after it was last read or written. */
  public static Lifetime sliding(Duration idle) {
    return constant(Durations.positiveMillis("An idle time", idle), true);
  }

  /** Each value says how long it lives. One with no time left is not cached. */
  public static <V> Lifetime computed(Class<V> type, Function<? super V, Duration> ttl) {
    ToLongFunction<Object> baseMillis =
        value -> {
          Duration left = requireNonNull(ttl.apply(type.cast(value)), "The computed TTL is null");
          return left.isNegative() ? 0 : Durations.millis("A computed TTL", left);
        };
    return new Lifetime(baseMillis, false, 0, 0, DEFAULT_NOT_FOUND_MILLIS);
  }

  /** Adds a random time up to {@code most}, so that values written together expire apart. */
  public Lifetime jitter(Duration most) {
    long millis = Durations.millis("Jitter", most);
    return new Lifetime(baseMillis, sliding, millis, maxAgeMillis, notFoundMillis);
  }

  /** No value lives longer than this after it was written, however often it is read. */
  public Lifetime maxAge(Duration age) {
    long millis = Durations.positiveMillis("A greatest age", age);
    return new Lifetime(baseMillis, sliding, jitterMillis, millis, notFoundMillis);
  }

  /**
   * How long "not found" is cached; zero for not at all. The default is 30 seconds, or the fixed or
   * sliding time if that is shorter.
   */
  public Lifetime notFound(Duration ttl) {
    long millis = Durations.millis("The TTL of \"not found\"", ttl);
    return new Lifetime(baseMillis, sliding, jitterMillis, maxAgeMillis, millis);
  }

  boolean slides() {
    return sliding;
  }

  Term draw(@Nullable Object value) {
    if (value == null) {
      return new Term(notFoundMillis, 0, 0);
    }
    long base = baseMillis.applyAsLong(value);
    long drawn = base == 0 ? 0 : base + ThreadLocalRandom.current().nextLong(jitterMillis + 1);
    long ttl = maxAgeMillis == 0 ? drawn : Math.min(drawn, maxAgeMillis);
    return sliding ? new Term(ttl, drawn, maxAgeMillis) : new Term(ttl, 0, 0);
  }

  private static Lifetime constant(long millis, boolean sliding) {
    return new Lifetime(value -> millis, sliding, 0, 0, Math.min(millis, DEFAULT_NOT_FOUND_MILLIS));
  }
}
