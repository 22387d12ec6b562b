package dev.mayfly.server.keys;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;

/** NX, XX, GT and LT, as bits of an int. All that are given must hold. */
public final class DeadlineCondition {
  private static final int NX = 1;
  private static final int XX = 2;
  private static final int GT = 4;
  private static final int LT = 8;

  private DeadlineCondition() {}

  /** Reads the arguments from index {@code from} up to, but without, {@code to}. */
  public static int parse(Call call, int from, int to) {
    int condition = 0;
    for (int index = from; index < to; index++) {
      Slice option = call.arg(index);
      int bit =
          option.is("NX")
              ? NX
              : option.is("XX") ? XX : option.is("GT") ? GT : option.is("LT") ? LT : 0;
      if (bit == 0) {
        throw CommandError.of("Unsupported option " + option);
      }
      condition |= bit;
    }
    if ((condition & NX) != 0 && condition != NX) {
      throw CommandError.of("NX and XX, GT or LT options at the same time are not compatible");
    }
    if ((condition & (GT | LT)) == (GT | LT)) {
      throw CommandError.of("GT and LT options at the same time are not compatible");
    }
    return condition;
  }

  /** No deadline counts as later than any. */
  public static boolean holds(int condition, long currentMillis, long proposedMillis) {
    if (currentMillis == Key.NO_DEADLINE) {
      return (condition & (XX | GT)) == 0;
    }
    int failing =
        NX
            | (proposedMillis <= currentMillis ? GT : 0)
            | (proposedMillis >= currentMillis ? LT : 0);
    return (condition & failing) == 0;
  }
}
