package dev.mayfly.server.blocking;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;

/** The arguments that LMPOP, ZMPOP and their blocking forms share. */
public final class MultiPop {
  private MultiPop() {}

  /** Reads the count before {@code firstKey}, and returns the index of the word after the keys. */
  public static int endOfKeys(Call call, int firstKey) {
    long keys = call.longArg(firstKey - 1, 1, Long.MAX_VALUE, "numkeys should be greater than 0");
    if (keys >= call.argc() - firstKey) {
      throw CommandError.syntax();
    }
    return firstKey + (int) keys;
  }

  /** Reads the COUNT that may end the command, starting at {@code at}. */
  public static long count(Call call, int at) {
    if (at == call.argc()) {
      return 1;
    }
    if (at + 1 < call.argc() && call.arg(at).is("COUNT")) {
      long count = call.longArg(at + 1, 1, Long.MAX_VALUE, "count should be greater than 0");
      if (at + 2 == call.argc()) {
        return count;
      }
    }
    throw CommandError.syntax();
  }
}
