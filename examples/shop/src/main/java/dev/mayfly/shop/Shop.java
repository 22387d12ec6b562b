package dev.mayfly.shop;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.mayfly.cache.Cache;
import dev.mayfly.cache.CacheService;
import dev.mayfly.cache.Lifetime;
import dev.mayfly.shop.Database.Product;
import java.util.Collection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Three kinds of data, each with the lifetime that suits it. */
final class Shop {
  private final Database database;
  private final Cache<Product> products;
  private final Cache<Integer> stock;
  private final Cache<String> logins;

  Shop(CacheService caches, Database database) {
    this.database = database;
    products =
        caches.cache(
            "product",
            Product.class,
            Lifetime.of(ofMinutes(5)).jitter(ofSeconds(60)).notFound(ofSeconds(30)));
    stock = caches.cache("stock", Integer.class, Lifetime.of(ofSeconds(5)));
    logins =
        caches.cache("login", String.class, Lifetime.sliding(ofMinutes(30)).maxAge(ofHours(8)));
  }

  Collection<Product> catalog() {
    return products.getAll(database.productIds(), database::products).values();
  }

  @Nullable Product product(String id) {
    return products.get(id, database::product);
  }

  int stock(String id) {
    return requireNonNull(stock.get(id, database::stock));
  }

  void buy(String id) {
    database.takeOne(id);
    stock.invalidate(id);
  }

  /** Returns the token that the visitor's cookie will hold. */
  String signIn(String name) {
    String token = UUID.randomUUID().toString();
    logins.set(token, name);
    return token;
  }

  /** The visitor's name, or null if they are not signed in. */
  @Nullable String visitor(String token) {
    return logins.get(token);
  }

  void signOut(String token) {
    logins.invalidate(token);
  }

  int databaseReads() {
    return database.reads();
  }
}
