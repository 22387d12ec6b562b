package dev.mayfly.spring;

import dev.mayfly.cache.CacheService;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.json.JsonMapper;

/**
 * Gives an application a {@link CacheService} and a cache manager, unless it has its own or names
 * another provider in {@code spring.cache.type}.
 */
@AutoConfiguration(
    beforeName = "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration")
@ConditionalOnProperty(name = "spring.cache.type", havingValue = "unset", matchIfMissing = true)
@EnableConfigurationProperties(MayflyCacheProperties.class)
public final class MayflyCacheAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  CacheService mayflyCacheService(
      MayflyCacheProperties properties,
      ObjectProvider<JsonMapper> mapper,
      ObjectProvider<MeterRegistry> registry) {
    var builder = CacheService.builder(properties.uris()).keyPrefix(properties.keyPrefix());
    Optional.ofNullable(properties.timeout()).ifPresent(builder::timeout);
    Optional.ofNullable(properties.lease()).ifPresent(builder::lease);
    Optional.ofNullable(properties.longestLoad()).ifPresent(builder::longestLoad);
    mapper.ifUnique(builder::json);
    registry.ifUnique(builder::metrics);
    return builder.connect();
  }

  @Bean
  @ConditionalOnMissingBean(CacheManager.class)
  MayflyCacheManager cacheManager(CacheService service, MayflyCacheProperties properties) {
    return new MayflyCacheManager(service, properties.caches(), properties.defaults());
  }

  @Bean
  static TypedCacheInterceptor.Installer mayflyCacheInterceptorInstaller() {
    return new TypedCacheInterceptor.Installer();
  }
}
