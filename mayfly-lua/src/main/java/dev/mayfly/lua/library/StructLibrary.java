package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code struct}, with the sizes and byte order of a 64-bit little-endian machine. */
final class StructLibrary {
  private final Budget budget;

  StructLibrary(Budget budget) {
    this.budget = budget;
  }

  LuaTable create() {
    return new LibraryTable()
        .function("pack", this::pack)
        .function("unpack", this::unpack)
        .numeric("size", this::size)
        .table;
  }

  private StructFormat format(@Nullable Object[] args) {
    LuaString text = Args.string(args, 0);
    budget.spend(text.length());
    return new StructFormat(text);
  }

  private Object pack(@Nullable Object[] given) {
    // The original pads its arguments with one nil, which its error messages show.
    @Nullable Object[] args = Arrays.copyOf(given, given.length + 1);
    StructFormat field = format(given);
    Buffer out = new Buffer(budget, 32);
    int next = 1;
    while (field.next()) {
      out.repeat(0, field.padding(out.size()));
      switch (field.option) {
        case 'x' -> out.add(0);
        case 'c', 's' -> {
          LuaString text = Args.string(args, next++);
          Args.check(text.length() >= field.size, next, "string too short");
          out.add(text.bytes(), 0, field.size == 0 ? text.length() : field.size);
          out.repeat(0, field.option == 's' ? 1 : 0);
        }
        default ->
            out.addInteger(
                bits(field.option, Args.number(args, next++)), field.size, field.bigEndian);
      }
    }
    return out.build();
  }

  private static long bits(char option, double number) {
    return switch (option) {
      case 'f' -> Float.floatToRawIntBits((float) number);
      case 'd' -> Double.doubleToRawLongBits(number);
      default -> CTypes.toUnsigned(number);
    };
  }

  private @Nullable Object unpack(@Nullable Object[] args) {
    StructFormat field = format(args);
    byte[] data = Args.string(args, 1).bytes();
    long at = Args.wide(args, 2, 1) - 1;
    Args.check(at != -1, 2, "offset must be 1 or greater");
    List<Object> values = new ArrayList<>();
    while (field.next()) {
      at += field.padding(at);
      Args.check(at >= 0 && field.size <= data.length - at, 1, "data string too short");
      if (values.size() == Budget.MAX_RESULTS) {
        throw LuaError.raised("stack overflow (too many results)");
      }
      at += read(field, data, (int) at, values);
    }
    values.add(at + 1.0);
    return Values.results(values.toArray());
  }

  /** Adds the field at {@code from} to {@code values}, and returns how many bytes it took. */
  private int read(StructFormat field, byte[] data, int from, List<Object> values) {
    int size = field.size;
    switch (field.option) {
      case 'x' -> {}
      case 'c' -> {
        size = size > 0 ? size : takeLength(values, data.length - from);
        budget.reserve(size);
        values.add(LuaString.copyOf(data, from, from + size));
      }
      case 's' -> {
        int end = ByteSearch.indexOf(data, (byte) 0, from, data.length);
        if (end == data.length) {
          throw LuaError.raised("unfinished string in data");
        }
        size = end - from + 1;
        budget.reserve(size);
        values.add(LuaString.copyOf(data, from, end));
      }
      default -> values.add(readNumber(field, data, from));
    }
    return size;
  }

  private static int takeLength(List<Object> values, int available) {
    Double length = values.isEmpty() ? null : Values.toNumber(values.removeLast());
    if (length == null) {
      throw LuaError.raised("format 'c0' needs a previous size");
    }
    Args.check(length > -1 && length.longValue() <= available, 1, "data string too short");
    return length.intValue();
  }

  private static double readNumber(StructFormat field, byte[] data, int from) {
    boolean signed = Character.isLowerCase(field.option);
    long word = CTypes.readInteger(data, from, field.size, field.bigEndian, signed);
    return switch (field.option) {
      case 'f' -> Float.intBitsToFloat((int) word);
      case 'd' -> Double.longBitsToDouble(word);
      default -> signed ? (double) word : CTypes.fromUnsigned(word);
    };
  }

  private double size(@Nullable Object[] args) {
    StructFormat field = format(args);
    long total = 0;
    while (field.next()) {
      Args.check(field.option != 's', 0, "option 's' has no fixed size");
      Args.check(field.option != 'c' || field.size > 0, 0, "option 'c0' has no fixed size");
      total += field.padding(total) + (long) field.size;
    }
    return (double) total;
  }
}
