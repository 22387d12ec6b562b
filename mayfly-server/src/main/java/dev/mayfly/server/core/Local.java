package dev.mayfly.server.core;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Names an object of which each {@link Dispatcher} has its own, such as a reusable cursor, so that
 * a handler need not allocate. Keep it in a static field.
 */
public final class Local<T> {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final int index = COUNT.getAndIncrement();
  final Function<Dispatcher, T> maker;

  public Local(Function<Dispatcher, T> maker) {
    this.maker = maker;
  }
}
