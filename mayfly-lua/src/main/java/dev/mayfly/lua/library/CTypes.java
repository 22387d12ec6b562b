package dev.mayfly.lua.library;

import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.Values;

/** The conversions of C that show through in Lua's libraries. */
final class CTypes {
  private CTypes() {}

  /** A cast to {@code unsigned long}. */
  static long toUnsigned(double number) {
    return number >= 0x1p63
        ? Values.truncate(number - 0x1p63) ^ Long.MIN_VALUE
        : Values.truncate(number);
  }

  static double fromUnsigned(long word) {
    // Halving keeps the lowest bit, so that the rounding is still right.
    return word >= 0 ? (double) word : 2 * (double) (word >>> 1 | (word & 1));
  }

  /** The part of {@code text} that C sees. */
  static LuaString untilNul(LuaString text) {
    byte[] bytes = text.bytes();
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == 0) {
        return LuaString.copyOf(bytes, 0, i);
      }
    }
    return text;
  }

  /** The integer in {@code count} bytes, of which only the low eight matter. */
  static long readInteger(byte[] bytes, int from, int count, boolean bigEndian, boolean signed) {
    long word = 0;
    for (int i = 0; i < count; i++) {
      word = word << 8 | (bytes[bigEndian ? from + i : from + count - 1 - i] & 0xff);
    }
    int unused = signed ? Math.max(Long.SIZE - 8 * count, 0) : 0;
    return word << unused >> unused;
  }
}
