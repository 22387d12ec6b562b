package dev.mayfly.server.blocking;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.resp.Doubles;

/** Reads the timeout of a blocking command as the last millisecond of its wait. */
public final class Timeouts {
  /** The deadline for a timeout of 0. */
  public static final long FOREVER = Long.MAX_VALUE;

  private Timeouts() {}

  /** For an argument in seconds, which may have a fraction. */
  public static long deadlineFromSeconds(Call call, int index) {
    double millis = 1000 * Doubles.parseInAnyBase(call.arg(index));
    if (Double.isNaN(millis)) {
      throw CommandError.of("timeout is not a float or out of range");
    }
    return deadline(call, millis > 0 ? Math.max(1, Math.round(millis)) : (long) millis);
  }

  public static long deadlineFromMillis(Call call, int index) {
    String problem = "timeout is not an integer or out of range";
    return deadline(call, call.longArg(index, Long.MIN_VALUE, Long.MAX_VALUE, problem));
  }

  private static long deadline(Call call, long millis) {
    if (millis < 0) {
      throw CommandError.of("timeout is negative");
    }
    if (millis > Long.MAX_VALUE - call.nowMillis()) {
      throw CommandError.of("timeout is out of range");
    }
    return millis == 0 ? FOREVER : call.nowMillis() + millis;
  }
}
