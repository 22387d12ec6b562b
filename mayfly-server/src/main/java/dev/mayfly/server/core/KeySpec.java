package dev.mayfly.server.core;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.server.resp.Args;

/**
 * Where some of a command's keys stand among its arguments.
 *
 * @param index of the first key, of the count before the keys, or where to start the keyword search
 * @param last in a range, the index of the last key; if negative, it counts from the end
 * @param flags Valkey's words for what is done to the keys, such as "RW access update"
 */
public record KeySpec(Form form, int index, int last, int step, String keyword, String flags) {
  public enum Form {
    RANGE,
    COUNTED,
    /** One key follows the keyword. */
    AFTER_KEYWORD,
    /** The first half of what follows the keyword is keys. */
    HALF_AFTER_KEYWORD,
    /** All that follows the keyword is keys. The search starts at {@code last}. */
    ALL_AFTER_KEYWORD,
    /**
     * Clients cannot tell. The key after the last use of the keyword, if there is one, is among
     * them.
     */
    UNKNOWN
  }

  public static KeySpec at(int index, String flags) {
    return range(index, index, 1, flags);
  }

  public static KeySpec range(int first, int last, int step, String flags) {
    return new KeySpec(Form.RANGE, first, last, step, "", flags);
  }

  public static KeySpec counted(int countIndex, int step, String flags) {
    return new KeySpec(Form.COUNTED, countIndex, 0, step, "", flags);
  }

  public static KeySpec after(String keyword, int searchFrom, String flags) {
    return new KeySpec(Form.AFTER_KEYWORD, searchFrom, 0, 1, keyword, flags);
  }

  public static KeySpec unknown(String keyword, String flags) {
    return new KeySpec(Form.UNKNOWN, 0, 0, 1, keyword, flags);
  }

  public static KeySpec halfAfter(String keyword, int searchFrom, String flags) {
    return new KeySpec(Form.HALF_AFTER_KEYWORD, searchFrom, 0, 1, keyword, flags);
  }

  /** Clients are told to search backwards, as Valkey tells them. */
  public static KeySpec allAfter(String keyword, int searchFrom, String flags) {
    return new KeySpec(Form.ALL_AFTER_KEYWORD, -2, searchFrom, 1, keyword, flags);
  }

  /** Whether these arguments name channels, which cluster clients route as if they were keys. */
  public boolean namesChannels() {
    return flags.equals("not_key");
  }

  /** The index of the first key. */
  public int first(Args args) {
    if (form == Form.RANGE) {
      return index;
    }
    if (form == Form.UNKNOWN) {
      int at = keyword.isEmpty() ? 1 : args.count() - 2;
      while (at > 1 && !args.get(at).is(keyword)) {
        at--;
      }
      return at > 1 ? at + 1 : args.count();
    }
    int at = form == Form.ALL_AFTER_KEYWORD ? last : index;
    while (form != Form.COUNTED && at < args.count() && !args.get(at).is(keyword)) {
      at++;
    }
    return at + 1;
  }

  /** The index that all keys are below. Bad arguments never lead out of bounds. */
  public int end(Args args, int first) {
    int count = args.count();
    if (form == Form.RANGE) {
      return last < 0 ? count + last + 1 : Math.min(last + 1, count);
    }
    if (first >= count) {
      return first;
    }
    if (form == Form.COUNTED) {
      return (int)
          Math.min(
              count, first + (long) step * Math.clamp(Decimal.parse(args.get(index)), 0, count));
    }
    if (form == Form.ALL_AFTER_KEYWORD) {
      return count;
    }
    return form == Form.HALF_AFTER_KEYWORD ? first + (count - first) / 2 : first + 1;
  }
}
