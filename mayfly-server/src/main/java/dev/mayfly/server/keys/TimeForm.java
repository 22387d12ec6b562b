package dev.mayfly.server.keys;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import org.jspecify.annotations.Nullable;

/** The four ways in which a command names a deadline. */
public enum TimeForm {
  EX(1000, true),
  PX(1, true),
  EXAT(1000, false),
  PXAT(1, false);

  private final long unitMillis;
  private final boolean relative;

  TimeForm(long unitMillis, boolean relative) {
    this.unitMillis = unitMillis;
    this.relative = relative;
  }

  /** The form that an option names, if it does. */
  public static @Nullable TimeForm of(Slice option) {
    if (option.length() == 2) {
      return option.is("EX") ? EX : option.is("PX") ? PX : null;
    }
    return option.is("EXAT") ? EXAT : option.is("PXAT") ? PXAT : null;
  }

  public boolean isRelative() {
    return relative;
  }

  /** The deadline that an argument of at least {@code min} names. It may be in the past. */
  public long deadlineMillis(Call call, int index, long min) {
    long amount = call.longArg(index);
    long millis = amount * unitMillis;
    long base = relative ? call.nowMillis() : 0;
    if (amount < min
        || Math.multiplyHigh(amount, unitMillis) != millis >> 63
        || millis > Long.MAX_VALUE - base) {
      throw CommandError.of("invalid expire time in '" + call.command().name() + "' command");
    }
    return Math.max(0, base + millis);
  }

  /** A deadline in this form, to the nearest unit. */
  public long express(long deadlineMillis, long nowMillis) {
    long millis = Math.max(0, relative ? deadlineMillis - nowMillis : deadlineMillis);
    return unitMillis == 1 ? millis : millis / 1000 + (millis % 1000 >= 500 ? 1 : 0);
  }
}
