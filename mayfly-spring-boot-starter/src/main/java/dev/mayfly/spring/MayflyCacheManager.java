package dev.mayfly.spring;

import static java.util.Objects.requireNonNull;

import dev.mayfly.cache.Cache;
import dev.mayfly.cache.CacheService;
import dev.mayfly.spring.MayflyCacheProperties.Policy;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.CacheManager;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** The caches of a {@link CacheService}, each with the policy that the settings give it. */
public final class MayflyCacheManager implements CacheManager {
  private static final JavaType ANY = TypeFactory.unknownType();

  private record Typed(String name, JavaType type) {}

  private final CacheService service;
  private final Map<String, Policy> policies;
  private final @Nullable Policy defaults;
  private final Map<Typed, Cache<Object>> caches = new ConcurrentHashMap<>();

  public MayflyCacheManager(
      CacheService service, Map<String, Policy> policies, @Nullable Policy defaults) {
    this.service = service;
    this.policies = Map.copyOf(policies);
    this.defaults = defaults;
    // A mistake in the settings should show at the start, not at the first call.
    policies.keySet().forEach(name -> typed(name, ANY));
    if (defaults != null) {
      checked("mayfly.cache.defaults", defaults::lifetime);
    }
  }

  /** Null for a cache that has no lifetime. */
  @Override
  public org.springframework.cache.@Nullable Cache getCache(String name) {
    return defaults != null || policies.containsKey(name)
        ? new MayflyCache(this, typed(name, ANY), false)
        : null;
  }

  @Override
  public Collection<String> getCacheNames() {
    return caches.keySet().stream().map(Typed::name).distinct().sorted().toList();
  }

  Cache<Object> typed(String name, JavaType type) {
    return caches.computeIfAbsent(
        new Typed(name, type),
        absent -> {
          Policy policy =
              requireNonNull(policies.containsKey(name) ? policies.get(name) : defaults);
          return checked(
              "Cache '" + name + "'",
              () ->
                  service.cache(
                      name, service.<Object>json(type), policy.lifetime(), policy::choose));
        });
  }

  private static <T> T checked(String subject, Supplier<T> made) {
    try {
      return made.get();
    } catch (IllegalArgumentException mistake) {
      throw new IllegalArgumentException(subject + ": " + mistake.getMessage(), mistake);
    }
  }
}
