package dev.mayfly.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.compiler.Op;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lua's arithmetic: on numbers, on strings that spell numbers, and through metamethods. */
public final class Arithmetic {
  private static final List<String> LOOP_BOUNDS = List.of("initial value", "limit", "step");
  private static final Map<Op, LuaString> EVENTS =
      Map.of(
          Op.ADD, LuaString.of("__add"),
          Op.SUBTRACT, LuaString.of("__sub"),
          Op.MULTIPLY, LuaString.of("__mul"),
          Op.DIVIDE, LuaString.of("__div"),
          Op.MODULO, LuaString.of("__mod"),
          Op.POWER, LuaString.of("__pow"),
          Op.NEGATE, LuaString.of("__unm"));

  private Arithmetic() {}

  /** C's {@code pow}, which unlike Java's gives 1 for these bases whatever the exponent. */
  public static double power(double base, double exponent) {
    return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
  }

  static double modulo(double left, double right) {
    return left - Math.floor(left / right) * right;
  }

  static @Nullable Object apply(LuaVm vm, Op op, @Nullable Object left, @Nullable Object right) {
    return left instanceof Double a && right instanceof Double b
        ? (Object) compute(op, a, b)
        : applyToOthers(vm, op, left, right);
  }

  /** The operand at {@code index} as a number, where no metamethod can apply. */
  static double operand(@Nullable Object value, int index) {
    return value instanceof Double number ? number : coerce(value, index);
  }

  static double unbox(@Nullable Object number) {
    return (Double) requireNonNull(number);
  }

  static double loopBound(@Nullable Object value, int index) {
    Double number = Values.toNumber(value);
    if (number == null) {
      throw LuaError.operation("'for' " + LOOP_BOUNDS.get(index) + " must be a number");
    }
    return number;
  }

  static boolean isWithin(double counter, double limit, double step) {
    return step > 0 ? counter <= limit : limit <= counter;
  }

  private static double compute(Op op, double left, double right) {
    // Comparisons fold away for a constant operator, which a switch on an enum does not.
    if (op == Op.ADD) {
      return left + right;
    } else if (op == Op.SUBTRACT) {
      return left - right;
    } else if (op == Op.MULTIPLY) {
      return left * right;
    } else if (op == Op.DIVIDE) {
      return left / right;
    } else if (op == Op.MODULO) {
      return modulo(left, right);
    }
    return op == Op.POWER ? power(left, right) : -left;
  }

  private static @Nullable Object applyToOthers(
      LuaVm vm, Op op, @Nullable Object left, @Nullable Object right) {
    Object handler = Operators.eitherMetamethod(vm, left, right, requireNonNull(EVENTS.get(op)));
    return handler == null
        ? (Object) compute(op, coerce(left, 0), coerce(right, 1))
        : Values.first(Calls.nested(vm, handler, left, right));
  }

  private static double coerce(@Nullable Object value, int index) {
    Double number = Values.toNumber(value);
    if (number == null) {
      throw LuaError.operand("perform arithmetic on", value, index);
    }
    return number;
  }
}
