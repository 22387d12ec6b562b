package dev.mayfly.server.blocking;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.server.core.Dispatcher;
import java.util.ArrayDeque;

/**
 * Serves the lines whose keys one thread has changed. It does so when the command, transaction or
 * script has ended but still holds its locks, so nobody can slip in before those who waited.
 *
 * <p>A waiter may need more shards than the feeder has locked. They are taken out of order, which
 * is safe because a lock is only ever tried. If one stays busy, the line is left for a timer.
 */
final class Usher {
  private final Dispatcher dispatcher;
  private final Accessor accessor;
  private final Key key;
  private final ArrayDeque<Line> signalled = new ArrayDeque<>();
  private final Runnable serveSignalled = this::serveSignalled;

  Usher(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    this.accessor = dispatcher.accessor();
    this.key = accessor.newKey();
  }

  /** Notes that a line's key has changed. Its shard must be locked. */
  void signal(Line line) {
    if (dispatcher.running() == null) {
      dispatcher.afterUnlock(() -> lockAndServe(line, shardOf(line)));
    } else if (!line.signalled) {
      line.signalled = true;
      signalled.add(line);
      dispatcher.beforeUnlock(serveSignalled);
    }
  }

  private void serveSignalled() {
    for (Line line = signalled.poll(); line != null; line = signalled.poll()) {
      line.signalled = false;
      serve(line);
    }
  }

  private void serve(Line line) {
    for (Line.Place place = line.first(); place != null; place = place.next) {
      Waiter waiter = place.waiter;
      if (!accessor.open(key, line.database, line.name, Intent.INSPECT).exists()
          && !line.mindsLoss()) {
        return;
      }
      if (waiter.isConcernedBy(key)) {
        if (!accessor.tryLockMore(waiter.shards())) {
          postpone(line, waiter.shards());
          return;
        }
        waiter.retry(dispatcher);
      }
    }
  }

  private void lockAndServe(Line line, long shards) {
    if (!accessor.tryLock(shards, dispatcher.core().clock().millis())) {
      postpone(line, shards);
      return;
    }
    try {
      serve(line);
    } finally {
      dispatcher.unlock();
    }
  }

  private void postpone(Line line, long shards) {
    dispatcher.core().timers().soon(by -> by.local(Blocking.USHER).lockAndServe(line, shards));
  }

  private long shardOf(Line line) {
    return accessor.store().shardBit(line.name);
  }
}
