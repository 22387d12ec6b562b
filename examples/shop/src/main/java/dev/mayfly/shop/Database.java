package dev.mayfly.shop;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stands in for a real database, and counts the reads that reach it. */
final class Database {
  record Product(String id, String name, String description, int cents) {}

  private final Map<String, Product> products = new TreeMap<>();
  private final Map<String, Integer> stock = new HashMap<>();
  private int reads;

  Database() {
    add(new Product("1", "Green tea", "Loose leaves, 100 g.", 650), 12);
    add(new Product("2", "Teapot", "Cast iron, for four cups.", 3900), 3);
    add(new Product("3", "Plum jam", "A jar of 340 g.", 480), 25);
  }

  List<String> productIds() {
    return List.copyOf(products.keySet());
  }

  synchronized Map<String, Product> products(Set<String> ids) {
    reads++;
    Map<String, Product> found = new HashMap<>(products);
    found.keySet().retainAll(ids);
    return found;
  }

  synchronized @Nullable Product product(String id) {
    reads++;
    return products.get(id);
  }

  synchronized int stock(String id) {
    reads++;
    return stock.getOrDefault(id, 0);
  }

  synchronized void takeOne(String id) {
    stock.computeIfPresent(id, (same, left) -> Math.max(0, left - 1));
  }

  synchronized int reads() {
    return reads;
  }

  private void add(Product product, int inStock) {
    products.put(product.id, product);
    stock.put(product.id, inStock);
  }
}
