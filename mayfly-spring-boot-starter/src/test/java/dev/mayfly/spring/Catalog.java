package dev.mayfly.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An application's bean. Each method takes its result from the test, so a test sees if it ran. */
class Catalog extends Repository<Catalog.Product> {
  record Product(String name, long cents) {}

  @Cacheable(cacheNames = "products", key = "#id")
  public Product find(long id, Supplier<Product> database) {
    return database.get();
  }

  @Cacheable(cacheNames = "products", key = "#id", sync = true)
  public Product findOnce(long id, Callable<Product> database) throws Exception {
    return database.call();
  }

  @CachePut(cacheNames = "products", key = "#id")
  public Product save(long id, Product product) {
    return product;
  }

  @CacheEvict("products")
  public void delete(long id) {}

  @CacheEvict(cacheNames = "products", allEntries = true)
  public void deleteAll() {}

  @Cacheable(cacheNames = "products", key = "#id", cacheManager = "cacheManager")
  public Optional<Product> maybe(long id, Product result) {
    return Optional.ofNullable(result);
  }

  @Cacheable(cacheNames = "products", key = "#id")
  public CompletableFuture<Product> later(long id, Product result) {
    return completedFuture(result);
  }

  @Cacheable(cacheNames = "products", key = "#id", sync = true)
  public Mono<Product> mono(long id, Product result) {
    return Mono.justOrEmpty(result);
  }

  @Cacheable(cacheNames = "lists", key = "#id")
  public Flux<Product> flux(long id, List<Product> result) {
    return Flux.fromIterable(result);
  }

  @Cacheable("userSessions")
  public String join(String first, String second) {
    return first + "|" + second;
  }

  @Cacheable("unlisted")
  public String unlisted() {
    return "value";
  }
}
