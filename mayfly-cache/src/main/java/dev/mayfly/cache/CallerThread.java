package dev.mayfly.cache;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Runs the steps of one asynchronous operation on the thread that waits for it. A blocking call's
 * loader thereby sees the caller's transaction and thread-local state.
 */
final class CallerThread implements Executor {
  private static final long NEARBY_NANOS = 200_000;
  private static final AtomicBoolean POLLING = new AtomicBoolean();
  private static volatile boolean repliesAreQuick;

  private final Thread caller = Thread.currentThread();
  private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();
  private final Executor successor;
  private volatile boolean left;

  private CallerThread(Executor successor) {
    this.successor = successor;
  }

  /**
   * Waits for an operation. If the caller is interrupted, {@code successor} runs the remaining
   * steps, because other callers may be waiting for the same load.
   */
  static <T> T await(Executor successor, Function<Executor, CompletableFuture<T>> operation) {
    CallerThread thread = new CallerThread(successor);
    try {
      return thread.runUntilDone(operation.apply(thread));
    } finally {
      thread.left = true;
      thread.handOver();
    }
  }

  /** Whether its steps must wait until the current thread returns from what it is doing. */
  boolean isHeldUpByCurrentThread() {
    return !left && caller.equals(Thread.currentThread());
  }

  @Override
  public void execute(Runnable step) {
    steps.add(step);
    if (left) {
      handOver();
    } else {
      wake();
    }
  }

  private <T> T runUntilDone(CompletableFuture<T> result) {
    Futures.onEnd(result, failure -> wake());
    while (!result.isDone()) {
      Runnable step = steps.poll();
      if (step != null) {
        step.run();
      } else if (caller.isInterrupted()) {
        throw new CacheException(
            "Interrupted while waiting for the cache", new InterruptedException());
      } else {
        pause(result);
      }
    }
    try {
      return result.join();
    } catch (CompletionException wrapper) {
      Throwable failure = Futures.unwrap(wrapper);
      if (failure instanceof Error error) {
        throw error;
      }
      throw failure instanceof RuntimeException unchecked ? unchecked : wrapper;
    }
  }

  /**
   * Waking a parked thread can take as long as a nearby server does to answer. So while answers
   * come that quickly, one caller in the process at a time yields for a moment before it parks.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on what yielding does.
  private void pause(CompletableFuture<?> result) {
    long start = System.nanoTime();
    if (repliesAreQuick && POLLING.compareAndSet(false, true)) {
      while (isIdle(result) && System.nanoTime() - start < NEARBY_NANOS) {
        Thread.yield();
      }
      POLLING.set(false);
    }
    while (isIdle(result) && !caller.isInterrupted()) {
      LockSupport.park(this);
    }
    boolean quick = System.nanoTime() - start < NEARBY_NANOS;
    if (quick != repliesAreQuick) {
      repliesAreQuick = quick;
    }
  }

  private boolean isIdle(CompletableFuture<?> result) {
    return steps.isEmpty() && !result.isDone();
  }

  private void wake() {
    if (!caller.equals(Thread.currentThread())) {
      LockSupport.unpark(caller);
    }
  }

  private void handOver() {
    for (Runnable step = steps.poll(); step != null; step = steps.poll()) {
      successor.execute(step);
    }
  }
}
