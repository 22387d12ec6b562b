package dev.mayfly.bench.soak;

import dev.mayfly.server.client.RespClient;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits that outlast a busy or suspended machine: they count naps, and never read a clock. */
final class Patience {
  static final Duration LIMIT = Duration.ofMinutes(5);

  private static final int NAP_MILLIS = 10;

  private Patience() {}

  static RespClient connect(int port) {
    return RespClient.connect("127.0.0.1", port, LIMIT);
  }

  static void await(String event, BooleanSupplier condition) {
    for (long naps = 0; !condition.getAsBoolean(); naps++) {
      Fault.require(naps * NAP_MILLIS < LIMIT.toMillis(), "waited in vain for %s", event);
      nap(NAP_MILLIS);
    }
  }

  /** Lets so much time pass, unless {@code over} comes true first. */
  static void rest(long millis, BooleanSupplier over) {
    for (long left = millis; left > 0 && !over.getAsBoolean(); left -= 5 * NAP_MILLIS) {
      nap(Math.min(left, 5 * NAP_MILLIS));
    }
  }

  static void nap(long millis) {
    LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
  }
}
