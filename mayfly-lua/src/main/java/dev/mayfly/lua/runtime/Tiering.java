package dev.mayfly.lua.runtime;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * When code is translated to JVM bytecode, and by which thread.
 *
 * @param calls the calls after which a function is translated
 * @param iterations the iterations after which a loop is
 */
public record Tiering(int calls, int iterations, Executor compiler) {
  /** Translates hot code on a shared thread that lives only while it has work. */
  public static final Tiering BACKGROUND =
      new Tiering(
          500,
          10_000,
          new ThreadPoolExecutor(
              0,
              1,
              5,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(256),
              Thread.ofPlatform().name("mayfly-lua-compiler").daemon().factory(),
              // Under a flood of distinct scripts some stay interpreted, and the queue stays short.
              new ThreadPoolExecutor.DiscardOldestPolicy()));
}
