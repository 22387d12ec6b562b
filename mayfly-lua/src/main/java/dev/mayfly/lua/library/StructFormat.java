package dev.mayfly.lua.library;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.NumberParser;

/** Walks the format string of a {@code struct} function, one field at a time. */
final class StructFormat {
  private static final int MAX_INTEGER_SIZE = 32;
  private static final int NATIVE_ALIGNMENT = 8;

  /** The current field's letter. */
  char option;

  /** Its size in bytes, or 0 if the data decides. */
  int size;

  boolean bigEndian;

  private final byte[] format;
  private int at;
  private int alignment = 1;

  StructFormat(LuaString format) {
    this.format = format.bytes();
  }

  /** Moves to the next field, and says whether there is one. */
  boolean next() {
    while (NumberParser.at(format, at) != 0) {
      option = (char) (format[at++] & 0xff);
      switch (option) {
        case ' ' -> {}
        case '<', '>' -> bigEndian = option == '>';
        case '!' -> readAlignment();
        default -> {
          size = readSize();
          return true;
        }
      }
    }
    return false;
  }

  /** The padding that the field needs after {@code offset} bytes. */
  int padding(long offset) {
    int unit = Math.min(size, alignment);
    return size == 0 || option == 'c' ? 0 : (int) ((unit - (offset & (unit - 1))) & (unit - 1));
  }

  private void readAlignment() {
    alignment = readNumber(NATIVE_ALIGNMENT);
    if (Integer.bitCount(alignment) != 1) {
      throw LuaError.raised("alignment " + alignment + " is not a power of 2");
    }
  }

  private int readSize() {
    return switch (option) {
      case 's' -> 0;
      case 'b', 'B', 'x' -> Byte.BYTES;
      case 'h', 'H' -> Short.BYTES;
      case 'f' -> Float.BYTES;
      case 'l', 'L', 'T', 'd' -> Long.BYTES;
      case 'c' -> readNumber(1);
      case 'i', 'I' -> {
        int bytes = readNumber(Integer.BYTES);
        if (bytes > MAX_INTEGER_SIZE) {
          throw LuaError.raised(
              "integral size " + bytes + " is larger than limit of " + MAX_INTEGER_SIZE);
        }
        yield bytes;
      }
      default -> throw LuaError.argument(0, "invalid format option '" + option + "'");
    };
  }

  private int readNumber(int otherwise) {
    int start = at;
    long value = 0;
    while (NumberParser.isDigit(NumberParser.at(format, at))) {
      value = value * 10 + format[at++] - '0';
      if (value > Integer.MAX_VALUE) {
        throw LuaError.raised("integral size overflow");
      }
    }
    return at == start ? otherwise : (int) value;
  }
}
