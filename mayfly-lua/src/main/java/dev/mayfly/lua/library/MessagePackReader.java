package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import org.jspecify.annotations.Nullable;

/** Decodes MessagePack values, without the binary and extension types, as cmsgpack does. */
final class MessagePackReader {
  private static final int MAX_DEPTH = 1000;

  private final Budget budget;
  private final byte[] input;
  private int position;

  MessagePackReader(Budget budget, byte[] input, int position) {
    this.budget = budget;
    this.input = input;
    this.position = position;
  }

  int position() {
    return position;
  }

  @Nullable Object read(int depth) {
    budget.tick();
    int tag = (int) integer(1, false);
    if (tag < 0x80 || tag >= 0xe0) {
      return (double) (byte) tag;
    } else if (tag < 0x90) {
      return map(tag & 0xf, depth);
    } else if (tag < 0xa0) {
      return array(tag & 0xf, depth);
    } else if (tag < 0xc0) {
      return string(tag & 0x1f);
    }
    return switch (tag) {
      case 0xc0 -> null;
      case 0xc2 -> false;
      case 0xc3 -> true;
      case 0xca -> (double) Float.intBitsToFloat((int) integer(Float.BYTES, false));
      case 0xcb -> Double.longBitsToDouble(integer(Double.BYTES, false));
      case 0xcc, 0xcd, 0xce, 0xcf -> CTypes.fromUnsigned(integer(1 << (tag - 0xcc), false));
      case 0xd0, 0xd1, 0xd2, 0xd3 -> (double) integer(1 << (tag - 0xd0), true);
      case 0xd9, 0xda, 0xdb -> string(integer(1 << (tag - 0xd9), false));
      case 0xdc, 0xdd -> array(integer(2 << (tag - 0xdc), false), depth);
      case 0xde, 0xdf -> map(integer(2 << (tag - 0xde), false), depth);
      default -> throw LuaError.raised("Bad data format in input.");
    };
  }

  /** Consumes {@code count} bytes, and returns where they start. */
  private int take(long count) {
    if (count > input.length - position) {
      throw LuaError.raised("Missing bytes in input.");
    }
    position += (int) count;
    return position - (int) count;
  }

  private long integer(int size, boolean signed) {
    return CTypes.readInteger(input, take(size), size, true, signed);
  }

  private LuaString string(long length) {
    int start = take(length);
    budget.reserve(length);
    return LuaString.copyOf(input, start, position);
  }

  private LuaTable array(long length, int depth) {
    LuaTable table = newTable(depth, "array");
    for (long i = 1; i <= length; i++) {
      table.set((double) i, read(depth + 1));
    }
    return table;
  }

  private LuaTable map(long size, int depth) {
    LuaTable table = newTable(depth, "hash");
    for (long i = 0; i < size; i++) {
      table.set(read(depth + 1), read(depth + 1));
    }
    return table;
  }

  private static LuaTable newTable(int depth, String kind) {
    if (depth == MAX_DEPTH) {
      throw LuaError.raised("stack overflow (in function mp_decode_to_lua_" + kind + ")");
    }
    return new LuaTable();
  }
}
