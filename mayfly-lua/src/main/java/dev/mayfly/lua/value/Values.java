package dev.mayfly.lua.value;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What every Lua value can do, and the form of a call's results: a single result is the value
 * itself, and any other number of results is an {@code Object[]}.
 */
public final class Values {
  /** No results, or no arguments. */
  public static final @Nullable Object[] NONE = {};

  private Values() {}

  public static boolean isTrue(@Nullable Object value) {
    return value != null && !(value instanceof Boolean flag && !flag);
  }

  /** Equality without metamethods. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean rawEquals(@Nullable Object left, @Nullable Object right) {
    if (left instanceof LuaString text) {
      return text.equals(right);
    }
    if (left instanceof Double number) {
      return right instanceof Double other && number.doubleValue() == other.doubleValue();
    }
    return left == right;
  }

  public static String typeName(@Nullable Object value) {
    return switch (value) {
      case null -> "nil";
      case LuaString _ -> "string";
      case Double _ -> "number";
      case LuaTable _ -> "table";
      case Boolean _ -> "boolean";
      case Opaque opaque -> opaque.typeName();
      default -> "function";
    };
  }

  /** A number, or a string that spells one, as a number. */
  public static @Nullable Double toNumber(@Nullable Object value) {
    if (value instanceof Double number) {
      return number;
    }
    return value instanceof LuaString text ? NumberParser.parse(text.bytes()) : null;
  }

  /** A string or a number as a string. */
  public static @Nullable LuaString toText(@Nullable Object value) {
    if (value instanceof LuaString text) {
      return text;
    }
    return value instanceof Double number ? NumberPrinter.toText(number) : null;
  }

  /** C's cast to a 64-bit integer on x86, where whatever does not fit becomes the minimum. */
  public static long truncate(double number) {
    return number < 0x1p63 ? (long) number : Long.MIN_VALUE;
  }

  /** The results that are {@code values}. */
  public static @Nullable Object results(@Nullable Object... values) {
    return values.length == 1 ? values[0] : values;
  }

  /** The results that are {@code values} from the index {@code from} on. */
  public static @Nullable Object tail(@Nullable Object[] values, int from) {
    return from == values.length - 1 ? values[from] : rest(values, from);
  }

  /** A copy of {@code values} from the index {@code from} on. */
  public static @Nullable Object[] rest(@Nullable Object[] values, int from) {
    return from >= values.length ? NONE : Arrays.copyOfRange(values, from, values.length);
  }

  public static @Nullable Object first(@Nullable Object results) {
    return results instanceof Object[] several ? at(several, 0) : results;
  }

  public static @Nullable Object pick(@Nullable Object results, int index) {
    if (results instanceof Object[] several) {
      return at(several, index);
    }
    return index == 0 ? results : null;
  }

  public static @Nullable Object at(@Nullable Object[] values, int index) {
    return index < values.length ? values[index] : null;
  }

  /** Replaces the last of {@code values}, which stands for a call's results, by those results. */
  public static @Nullable Object[] spread(@Nullable Object... values) {
    int last = values.length - 1;
    if (!(values[last] instanceof Object[] several)) {
      return values;
    }
    @Nullable Object[] all = Arrays.copyOf(values, last + several.length);
    System.arraycopy(several, 0, all, last, several.length);
    return all;
  }
}
