package dev.mayfly.lua.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a library function's arguments, counted from 0, and refuses them in Lua's words. */
public final class Args {
  private Args() {}

  /** Any value, nil included, that was really passed. */
  public static @Nullable Object any(@Nullable Object[] args, int index) {
    if (index >= args.length) {
      throw LuaError.argument(index, "value expected");
    }
    return args[index];
  }

  public static double number(@Nullable Object[] args, int index) {
    Object value = Values.at(args, index);
    return value instanceof Double number ? number : toNumber(value, index, args.length);
  }

  /** A number as a C {@code long}. */
  public static long wide(@Nullable Object[] args, int index) {
    return Values.truncate(number(args, index));
  }

  public static long wide(@Nullable Object[] args, int index, long otherwise) {
    return Values.at(args, index) == null ? otherwise : wide(args, index);
  }

  /** A number as a C {@code int}, which keeps the low bits. */
  public static int integer(@Nullable Object[] args, int index) {
    return (int) wide(args, index);
  }

  public static int integer(@Nullable Object[] args, int index, int otherwise) {
    return (int) wide(args, index, otherwise);
  }

  public static LuaString string(@Nullable Object[] args, int index) {
    Object value = Values.at(args, index);
    return value instanceof LuaString text ? text : toText(value, index, args.length);
  }

  public static LuaString string(@Nullable Object[] args, int index, LuaString otherwise) {
    return Values.at(args, index) == null ? otherwise : string(args, index);
  }

  public static LuaTable table(@Nullable Object[] args, int index) {
    Object value = Values.at(args, index);
    if (value instanceof LuaTable table) {
      return table;
    }
    throw mismatch("table", value, index, args.length);
  }

  public static LuaFunction function(@Nullable Object[] args, int index) {
    Object value = Values.at(args, index);
    if (value instanceof LuaFunction function) {
      return function;
    }
    throw mismatch("function", value, index, args.length);
  }

  /** The position of a string argument among {@code options}. */
  public static int option(@Nullable Object[] args, int index, List<String> options) {
    String name = string(args, index).toString();
    if (!options.contains(name)) {
      throw LuaError.argument(index, "invalid option '" + name + "'");
    }
    return options.indexOf(name);
  }

  public static void check(boolean acceptable, int index, String problem) {
    if (!acceptable) {
      throw LuaError.argument(index, problem);
    }
  }

  // The slow paths do not get the array, so that the JVM need not allocate it for an inlined call.

  private static double toNumber(@Nullable Object value, int index, int count) {
    Double number = Values.toNumber(value);
    if (number == null) {
      throw mismatch("number", value, index, count);
    }
    return number;
  }

  private static LuaString toText(@Nullable Object value, int index, int count) {
    if (value instanceof Double number) {
      return NumberPrinter.toText(number);
    }
    throw mismatch("string", value, index, count);
  }

  private static LuaError mismatch(String expected, @Nullable Object value, int index, int count) {
    String actual = index < count ? Values.typeName(value) : "no value";
    return LuaError.argument(index, expected + " expected, got " + actual);
  }
}
