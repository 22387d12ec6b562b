package dev.mayfly.spring;

import dev.mayfly.cache.CacheOptions;
import dev.mayfly.cache.Lifetime;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings under {@code mayfly.cache}. A misspelt one stops the application from starting. A
 * time without a unit is in seconds, as TTLs are on the server.
 *
 * @param uri one address, or those of several Cluster nodes with commas between them
 * @param defaults for caches that are not listed. Without it, to use such a cache is an error.
 */
@ConfigurationProperties(prefix = "mayfly.cache", ignoreUnknownFields = false)
public record MayflyCacheProperties(
    @DefaultValue("redis://127.0.0.1:6379") String uri,
    @DefaultValue("") String keyPrefix,
    @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration timeout,
    @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration lease,
    @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration longestLoad,
    @Nullable Policy defaults,
    @DefaultValue Map<String, Policy> caches) {

  /** An address of Sentinels has commas of its own, but no scheme after them. */
  String[] uris() {
    return uri.strip().split("\\s*,\\s*(?=[\\w-]+://)", -1);
  }

  /**
   * One cache's {@link Lifetime} and {@link CacheOptions}. It has {@code ttl} or {@code sliding}.
   */
  public record Policy(
      @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration ttl,
      @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration sliding,
      @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration maxAge,
      @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration jitter,
      @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration notFound,
      @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration refreshAhead,
      @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration serveStale,
      @Nullable Long localTier) {

    Lifetime lifetime() {
      Lifetime lifetime;
      if (ttl != null && sliding == null) {
        lifetime = Lifetime.of(ttl);
      } else if (ttl == null && sliding != null) {
        lifetime = Lifetime.sliding(sliding);
      } else {
        throw new IllegalArgumentException("Give either ttl or sliding");
      }
      lifetime = maxAge == null ? lifetime : lifetime.maxAge(maxAge);
      lifetime = jitter == null ? lifetime : lifetime.jitter(jitter);
      return notFound == null ? lifetime : lifetime.notFound(notFound);
    }

    void choose(CacheOptions<Object> options) {
      Optional.ofNullable(refreshAhead).ifPresent(options::refreshAhead);
      Optional.ofNullable(serveStale).ifPresent(options::serveStale);
      Optional.ofNullable(localTier).ifPresent(options::localTier);
    }
  }
}
