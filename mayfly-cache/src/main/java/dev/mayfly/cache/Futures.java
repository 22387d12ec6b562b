package dev.mayfly.cache;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@link CompletableFuture} lacks. */
final class Futures {
  private Futures() {}

  /** Starts one action for each item, and gives their results in order when all have ended. */
  static <T, R> CompletableFuture<List<R>> each(
      List<T> items, Function<? super T, CompletableFuture<R>> action) {
    if (items.size() == 1) {
      return action.apply(items.get(0)).thenApply(Collections::singletonList);
    }
    List<CompletableFuture<R>> futures = items.stream().map(action).toList();
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
  }

  /** Turns an exception that is thrown while an action starts into that action's failure. */
  static <T> CompletableFuture<T> attempt(Supplier<? extends CompletionStage<T>> action) {
    try {
      return action.get().toCompletableFuture();
    } catch (Throwable failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  /** Calls {@code handler} when the future ends, with what was thrown if it failed. */
  @SuppressWarnings("FutureReturnValueIgnored") // This is where a chain ends.
  static void onEnd(CompletionStage<?> future, Consumer<@Nullable Throwable> handler) {
    future.whenComplete(
        (result, failure) -> handler.accept(failure == null ? null : unwrap(failure)));
  }

  static void onFailure(CompletionStage<?> future, Consumer<Throwable> handler) {
    onEnd(
        future,
        failure -> {
          if (failure != null) {
            handler.accept(failure);
          }
        });
  }

  static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}
