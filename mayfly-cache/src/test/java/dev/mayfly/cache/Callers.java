package dev.mayfly.cache;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Threads that start together. */
final class Callers {
  private Callers() {}

  /** Gives each caller its number, waits for all, and throws if any did. */
  static void run(int count, IntConsumer caller) {
    var go = new CompletableFuture<Boolean>();
    var callers =
        IntStream.range(0, count)
            .mapToObj(
                number ->
                    CompletableFuture.runAsync(
                        () -> {
                          go.join();
                          caller.accept(number);
                        },
                        task -> new Thread(task).start()))
            .toArray(CompletableFuture<?>[]::new);
    go.complete(true);
    CompletableFuture.allOf(callers).join();
  }
}
