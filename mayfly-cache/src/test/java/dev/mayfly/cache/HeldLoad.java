package dev.mayfly.cache;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;

/** A {@code get} whose loader has begun, and ends when the test says. */
final class HeldLoad {
  private final CompletableFuture<String> loaded = new CompletableFuture<>();
  private final CompletableFuture<String> result;

  HeldLoad(Cache<String> cache, String key) {
    var began = new CompletableFuture<String>();
    result =
        cache
            .async()
            .get(
                key,
                same -> {
                  began.complete(key);
                  return loaded;
                });
    began.orTimeout(30, SECONDS).join();
  }

  /** What the {@code get} returned. */
  String finish(String value) {
    loaded.complete(value);
    return result.join();
  }

  CompletableFuture<String> fail(RuntimeException failure) {
    loaded.completeExceptionally(failure);
    return result;
  }
}
