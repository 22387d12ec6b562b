package dev.mayfly.shop;

import dev.mayfly.Mayfly;
import dev.mayfly.cache.CacheService;
import java.io.IOException;

/** Serves the shop until the process is ended. Arguments: the HTTP port, and a cache's address. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (arguments.length > 2 || (arguments.length > 0 && !arguments[0].matches("\\d{1,5}"))) {
      System.err.println("Usage: examples/shop/run [PORT [CACHE_URI]]");
      System.exit(2);
    }
    int port = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 8080;
    if (arguments.length == 2) {
      serve(port, arguments[1]);
    } else {
      try (Mayfly embedded = Mayfly.builder().set("maxmemory", "32mb").start()) {
        System.out.println("An embedded Mayfly is at " + embedded.uri());
        serve(port, embedded.uri());
      }
    }
  }

  private static void serve(int port, String cacheUri) throws IOException, InterruptedException {
    try (CacheService caches = CacheService.connect(cacheUri);
        Pages pages = new Pages(new Shop(caches, new Database()), port)) {
      System.out.println("The shop is at " + pages.url());
      Thread.currentThread().join();
    }
  }
}
