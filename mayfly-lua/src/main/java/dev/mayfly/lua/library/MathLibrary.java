package dev.mayfly.lua.library;

import static dev.mayfly.lua.value.Args.number;

import dev.mayfly.lua.runtime.Arithmetic;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The table {@code math}. */
final class MathLibrary {
  // The generator is POSIX's lrand48, so that a seed gives the numbers that it gives in Valkey.
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long INCREMENT = 0xB;
  private static final long SEED_SUFFIX = 0x330E;
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  private final LuaVm vm;
  private final Runnable forgetSeed = this::seedRandomly;
  private long state;

  MathLibrary(LuaVm vm) {
    this.vm = vm;
    seedRandomly();
  }

  LuaTable create() {
    LuaFunction.Numeric remainder = args -> invalidAsInC(number(args, 0) % number(args, 1));
    return new LibraryTable()
        .value("pi", Math.PI)
        .value("huge", Double.POSITIVE_INFINITY)
        .numeric("abs", args -> Math.abs(number(args, 0)))
        .numeric("ceil", args -> Math.ceil(number(args, 0)))
        .numeric("floor", args -> Math.floor(number(args, 0)))
        .numeric("sqrt", args -> Math.sqrt(number(args, 0)))
        .numeric("exp", args -> Math.exp(number(args, 0)))
        .numeric("log", args -> Math.log(number(args, 0)))
        .numeric("log10", args -> Math.log10(number(args, 0)))
        .numeric("sin", args -> Math.sin(number(args, 0)))
        .numeric("cos", args -> Math.cos(number(args, 0)))
        .numeric("tan", args -> Math.tan(number(args, 0)))
        .numeric("asin", args -> Math.asin(number(args, 0)))
        .numeric("acos", args -> Math.acos(number(args, 0)))
        .numeric("atan", args -> Math.atan(number(args, 0)))
        .numeric("atan2", args -> Math.atan2(number(args, 0), number(args, 1)))
        .numeric("sinh", args -> Math.sinh(number(args, 0)))
        .numeric("cosh", args -> Math.cosh(number(args, 0)))
        .numeric("tanh", args -> Math.tanh(number(args, 0)))
        .numeric("deg", args -> number(args, 0) / RADIANS_PER_DEGREE)
        .numeric("rad", args -> number(args, 0) * RADIANS_PER_DEGREE)
        .numeric("pow", args -> Arithmetic.power(number(args, 0), number(args, 1)))
        .numeric("ldexp", args -> Math.scalb(number(args, 0), Args.integer(args, 1)))
        .numeric("fmod", remainder)
        .numeric("mod", remainder)
        .numeric("min", args -> extreme(args, false))
        .numeric("max", args -> extreme(args, true))
        .numeric("random", this::random)
        .function("randomseed", this::seed)
        .function("modf", args -> splitAtPoint(number(args, 0)))
        .function("frexp", args -> splitExponent(number(args, 0)))
        .table;
  }

  /** C's invalid operations give the NaN that prints with a minus sign. */
  private static double invalidAsInC(double result) {
    return Double.isNaN(result) ? Math.copySign(result, -1) : result;
  }

  private static double extreme(@Nullable Object[] args, boolean largest) {
    double best = number(args, 0);
    for (int i = 1; i < args.length; i++) {
      double candidate = number(args, i);
      if (largest ? candidate > best : candidate < best) {
        best = candidate;
      }
    }
    return best;
  }

  private static @Nullable Object splitAtPoint(double number) {
    double whole = number < 0 ? Math.ceil(number) : Math.floor(number);
    return Values.results(
        whole, Math.copySign(Double.isInfinite(number) ? 0 : number - whole, number));
  }

  private static @Nullable Object splitExponent(double number) {
    if (number == 0 || !Double.isFinite(number)) {
      return Values.results(number, 0.0);
    }
    int shift = Math.abs(number) < Double.MIN_NORMAL ? Double.PRECISION : 0;
    int exponent = Math.getExponent(Math.scalb(number, shift)) + 1 - shift;
    return Values.results(Math.scalb(number, -exponent), (double) exponent);
  }

  private double random(@Nullable Object[] args) {
    state = state * MULTIPLIER + INCREMENT;
    int bits = (int) (state >>> 17) & Integer.MAX_VALUE;
    double fraction = (double) (bits % Integer.MAX_VALUE) / Integer.MAX_VALUE;
    if (args.length == 0) {
      return fraction;
    }
    if (args.length > 2) {
      throw LuaError.raised("wrong number of arguments");
    }
    int low = args.length == 2 ? Args.integer(args, 0) : 1;
    int high = Args.integer(args, args.length - 1);
    Args.check(low <= high, args.length - 1, "interval is empty");
    return Math.floor(fraction * ((double) high - low + 1)) + low;
  }

  private void seedRandomly() {
    state = ThreadLocalRandom.current().nextLong();
  }

  private Object seed(@Nullable Object[] args) {
    state = (long) Args.integer(args, 0) << 16 | SEED_SUFFIX;
    vm.afterRun(forgetSeed);
    return Values.NONE;
  }
}
