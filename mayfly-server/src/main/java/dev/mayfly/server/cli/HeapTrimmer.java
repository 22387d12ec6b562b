package dev.mayfly.server.cli;

import dev.mayfly.server.core.Dispatcher;
import java.util.function.Consumer;

/**
 * Gives back a heap that a large request has swollen. Only a full collection shrinks the heap, and
 * commands allocate too little ever to cause one.
 */
final class HeapTrimmer implements Consumer<Dispatcher> {
  private static final long TOLERATED_BYTES = 96 << 20;
  private static final int TICKS_BETWEEN_LOOKS = 30;
  private static final int MAX_TICKS_BETWEEN_LOOKS = 3000;

  private int interval = TICKS_BETWEEN_LOOKS;
  private int ticks;

  @Override
  public void accept(Dispatcher unused) {
    if (++ticks < interval) {
      return;
    }
    ticks = 0;
    if (isSwollen()) {
      System.gc();
    }
    // A heap that stays large is in use, and collecting it again soon would be a pause for nothing.
    interval = isSwollen() ? Math.min(2 * interval, MAX_TICKS_BETWEEN_LOOKS) : TICKS_BETWEEN_LOOKS;
  }

  private static boolean isSwollen() {
    return Runtime.getRuntime().totalMemory() > TOLERATED_BYTES;
  }
}
