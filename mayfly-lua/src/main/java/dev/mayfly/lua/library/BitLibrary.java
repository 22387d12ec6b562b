package dev.mayfly.lua.library;

import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The table {@code bit}: LuaBitOp's operations on 32-bit integers. */
final class BitLibrary {
  /** Adding this rounds a number to an integer and leaves it in the low bits of the sum. */
  private static final double ROUNDER = 0x1.8p52;

  private BitLibrary() {}

  static LuaTable create() {
    return new LibraryTable()
        .numeric("tobit", args -> bits(args, 0))
        .numeric("bnot", args -> ~bits(args, 0))
        .numeric("bswap", args -> Integer.reverseBytes(bits(args, 0)))
        .numeric("band", args -> fold(args, (a, b) -> a & b))
        .numeric("bor", args -> fold(args, (a, b) -> a | b))
        .numeric("bxor", args -> fold(args, (a, b) -> a ^ b))
        .numeric("lshift", args -> bits(args, 0) << bits(args, 1))
        .numeric("rshift", args -> bits(args, 0) >>> bits(args, 1))
        .numeric("arshift", args -> bits(args, 0) >> bits(args, 1))
        .numeric("rol", args -> Integer.rotateLeft(bits(args, 0), bits(args, 1)))
        .numeric("ror", args -> Integer.rotateRight(bits(args, 0), bits(args, 1)))
        .function("tohex", BitLibrary::toHex)
        .table;
  }

  private static int bits(@Nullable Object[] args, int index) {
    return (int) Double.doubleToRawLongBits(Args.number(args, index) + ROUNDER);
  }

  private static int fold(@Nullable Object[] args, IntBinaryOperator operator) {
    int result = bits(args, 0);
    for (int i = args.length - 1; i > 0; i--) {
      result = operator.applyAsInt(result, bits(args, i));
    }
    return result;
  }

  private static Object toHex(@Nullable Object[] args) {
    int value = bits(args, 0);
    long digits = args.length < 2 ? 8 : bits(args, 1);
    HexFormat format = digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
    return LuaString.of(format.toHexDigits(value, (int) Math.min(Math.abs(digits), 8)));
  }
}
