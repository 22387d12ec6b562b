package dev.mayfly.lua.runtime;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Equality and order, with metamethods. */
@SuppressWarnings("ReferenceEquality")
public final class Comparisons {
  private static final LuaString EQUAL = LuaString.of("__eq");
  private static final LuaString LESS = LuaString.of("__lt");
  private static final LuaString AT_MOST = LuaString.of("__le");

  private Comparisons() {}

  public static boolean less(LuaVm vm, @Nullable Object left, @Nullable Object right) {
    if (left instanceof Double a && right instanceof Double b) {
      return a < b;
    }
    if (left instanceof LuaString a && right instanceof LuaString b) {
      return order(vm, a, b) < 0;
    }
    Object handler = sharedMetamethod(vm, left, right, LESS);
    if (handler == null) {
      throw unordered(left, right);
    }
    return ask(vm, handler, left, right);
  }

  static boolean atMost(LuaVm vm, @Nullable Object left, @Nullable Object right) {
    if (left instanceof Double a && right instanceof Double b) {
      return a <= b;
    }
    if (left instanceof LuaString a && right instanceof LuaString b) {
      return order(vm, a, b) <= 0;
    }
    Object handler = sharedMetamethod(vm, left, right, AT_MOST);
    if (handler != null) {
      return ask(vm, handler, left, right);
    }
    Object less = sharedMetamethod(vm, left, right, LESS);
    if (less == null) {
      throw unordered(left, right);
    }
    return !ask(vm, less, right, left);
  }

  static boolean equal(LuaVm vm, @Nullable Object left, @Nullable Object right) {
    if (left instanceof LuaTable && left != right) {
      Object handler = sharedMetamethod(vm, left, right, EQUAL);
      return handler != null && ask(vm, handler, left, right);
    }
    if (left instanceof LuaString text) {
      vm.budget.spend(text.length());
    }
    return Values.rawEquals(left, right);
  }

  static boolean equalsNumber(@Nullable Object value, double number) {
    return value instanceof Double other && other == number;
  }

  /** Operand {@code index} of an order comparison whose other operand is a number. */
  static double besideNumber(@Nullable Object value, int index) {
    if (value instanceof Double number) {
      return number;
    }
    throw index == 0 ? unordered(value, 0.0) : unordered(0.0, value);
  }

  private static int order(LuaVm vm, LuaString left, LuaString right) {
    vm.budget.spend(left.length());
    return left.compareTo(right);
  }

  private static @Nullable Object sharedMetamethod(
      LuaVm vm, @Nullable Object left, @Nullable Object right, LuaString event) {
    Object handler = vm.metamethod(left, event);
    return handler != null && Values.rawEquals(handler, vm.metamethod(right, event))
        ? handler
        : null;
  }

  private static boolean ask(
      LuaVm vm, Object handler, @Nullable Object left, @Nullable Object right) {
    return Values.isTrue(Values.first(Calls.nested(vm, handler, left, right)));
  }

  private static LuaError unordered(@Nullable Object left, @Nullable Object right) {
    String first = Values.typeName(left);
    String second = Values.typeName(right);
    // Lua 5.1 tells types apart by their third letter, so "string" and "thread" pass for one.
    boolean alike = first.charAt(2) == second.charAt(2);
    return LuaError.operation(
        "attempt to compare " + (alike ? "two " + first + " values" : first + " with " + second));
  }
}
