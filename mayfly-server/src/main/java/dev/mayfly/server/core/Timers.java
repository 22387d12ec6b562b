package dev.mayfly.server.core;

import java.util.Comparator;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tasks for a time on the server's clock, so that a test can bring them on. They run on an event
 * loop that holds no lock, and must be quick. Thread-safe.
 */
public final class Timers {
  /** A task that is waiting for its time. */
  public final class Timer {
    private final long atMillis;
    private final long sequence;
    private final Consumer<Dispatcher> task;

    private Timer(long atMillis, long sequence, Consumer<Dispatcher> task) {
      this.atMillis = atMillis;
      this.sequence = sequence;
      this.task = task;
    }

    /** The task may have started already. */
    public void cancel() {
      synchronized (Timers.this) {
        waiting.remove(this);
      }
    }
  }

  private final TreeSet<Timer> waiting =
      new TreeSet<>(
          Comparator.<Timer>comparingLong(timer -> timer.atMillis)
              .thenComparingLong(timer -> timer.sequence));
  private final Queue<Consumer<Dispatcher>> retries = new ConcurrentLinkedQueue<>();
  private final Runnable alarm;
  private long scheduled;
  private volatile long nextMillis = Long.MAX_VALUE;

  Timers(Runnable alarm) {
    this.alarm = alarm;
  }

  public synchronized Timer schedule(long atMillis, Consumer<Dispatcher> task) {
    Timer timer = new Timer(atMillis, scheduled++, task);
    waiting.add(timer);
    if (atMillis < nextMillis) {
      nextMillis = atMillis;
      alarm.run();
    }
    return timer;
  }

  /** Runs a task within about a millisecond, even if the clock stands still. */
  public void soon(Consumer<Dispatcher> task) {
    retries.add(task);
    alarm.run();
  }

  /** Runs the tasks that are due, and returns the milliseconds until the next one is. */
  public long runDue(Dispatcher dispatcher, long nowMillis) {
    while (nextMillis <= nowMillis) {
      Timer timer = takeDue(nowMillis);
      if (timer != null) {
        timer.task.accept(dispatcher);
      }
    }
    for (int left = retries.size(); left > 0; left--) {
      Consumer<Dispatcher> task = retries.poll();
      if (task != null) {
        task.accept(dispatcher);
      }
    }
    return retries.isEmpty() ? nextMillis - nowMillis : 1;
  }

  private synchronized @Nullable Timer takeDue(long nowMillis) {
    Timer due =
        !waiting.isEmpty() && waiting.first().atMillis <= nowMillis ? waiting.pollFirst() : null;
    nextMillis = waiting.isEmpty() ? Long.MAX_VALUE : waiting.first().atMillis;
    return due;
  }
}
