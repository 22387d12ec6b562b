package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code cmsgpack}. */
final class MessagePackLibrary {
  /** Tables nested deeper are written as nil, which also ends a cycle. */
  private static final int MAX_NESTING = 16;

  private final Budget budget;

  MessagePackLibrary(Budget budget) {
    this.budget = budget;
  }

  LuaTable create() {
    return new LibraryTable()
        .value("_NAME", "cmsgpack")
        .value("_VERSION", "lua-cmsgpack 0.4.0")
        .function("pack", this::pack)
        .function("unpack", args -> unpack(args, 0, 0))
        .function("unpack_one", args -> unpack(args, 1, Args.integer(args, 1, 0)))
        .function(
            "unpack_limit", args -> unpack(args, Args.integer(args, 1), Args.integer(args, 2, 0)))
        .table;
  }

  private Object pack(@Nullable Object[] args) {
    Args.check(args.length > 0, -1, "MessagePack pack needs input.");
    Buffer out = new Buffer(budget, 64);
    for (Object value : args) {
      write(out, value, 0);
    }
    return out.build();
  }

  /** With a limit or an offset, the first result is the offset to go on from, or -1 at the end. */
  private @Nullable Object unpack(@Nullable Object[] args, int limit, int offset) {
    byte[] input = Args.string(args, 0).bytes();
    if (offset < 0 || limit < 0) {
      throw LuaError.raised(
          "Invalid request to unpack with offset of "
              + offset
              + " and limit of "
              + input.length
              + ".");
    }
    if (offset > input.length) {
      throw LuaError.raised(
          "Start offset " + offset + " greater than input length " + input.length + ".");
    }
    boolean all = limit == 0 && offset == 0;
    MessagePackReader reader = new MessagePackReader(budget, input, offset);
    List<@Nullable Object> values = new ArrayList<>();
    while (reader.position() < input.length && (all || values.size() < limit)) {
      if (values.size() == Budget.MAX_RESULTS) {
        throw LuaError.raised(
            "stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)");
      }
      values.add(reader.read(0));
    }
    if (!all) {
      values.addFirst(reader.position() == input.length ? -1.0 : reader.position());
    }
    return Values.results(values.toArray());
  }

  private void write(Buffer out, @Nullable Object value, int depth) {
    budget.tick();
    if (value instanceof LuaString text) {
      if (text.length() >= 32 && text.length() <= 0xff) {
        out.add(0xd9).add(text.length());
      } else {
        writeHeader(out, text.length(), 32, 0xa0, 0xda);
      }
      out.add(text);
    } else if (value instanceof Double number) {
      writeNumber(out, number);
    } else if (value instanceof Boolean flag) {
      out.add(flag ? 0xc3 : 0xc2);
    } else if (value instanceof LuaTable table && depth < MAX_NESTING) {
      writeTable(out, table, depth + 1);
    } else {
      out.add(0xc0);
    }
  }

  /** A size goes into the tag itself below {@code smallLimit}, and else into 16 or 32 bits. */
  private static void writeHeader(Buffer out, int size, int smallLimit, int smallTag, int tag16) {
    if (size < smallLimit) {
      out.add(smallTag | size);
    } else if (size <= 0xffff) {
      out.add(tag16).addInteger(size, Short.BYTES, true);
    } else {
      out.add(tag16 + 1).addInteger(size, Integer.BYTES, true);
    }
  }

  private static void writeNumber(Buffer out, double number) {
    long whole = Values.truncate(number);
    if ((double) whole == number) {
      writeInteger(out, whole);
    } else if ((float) number == number) {
      out.add(0xca).addInteger(Float.floatToRawIntBits((float) number), Float.BYTES, true);
    } else {
      out.add(0xcb).addInteger(Double.doubleToRawLongBits(number), Double.BYTES, true);
    }
  }

  private static void writeInteger(Buffer out, long value) {
    if (value >= -32 && value <= 127) {
      out.add((int) value);
      return;
    }
    int bits =
        Long.SIZE
            - (value < 0
                ? Long.numberOfLeadingZeros(~value) - 1
                : Long.numberOfLeadingZeros(value));
    int sizeClass = 0;
    while (Byte.SIZE << sizeClass < bits) {
      sizeClass++;
    }
    out.add((value < 0 ? 0xd0 : 0xcc) + sizeClass).addInteger(value, 1 << sizeClass, true);
  }

  private void writeTable(Buffer out, LuaTable table, int depth) {
    int count = 0;
    double largest = 0;
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      count++;
      largest =
          table.keyAt(place) instanceof Double key && key >= 1 && Math.floor(key) == key
              ? Math.max(largest, key)
              : Double.POSITIVE_INFINITY;
    }
    if (largest == count) {
      writeHeader(out, count, 16, 0x90, 0xdc);
      for (int position = 1; position <= count; position++) {
        write(out, table.get(position), depth);
      }
      return;
    }
    writeHeader(out, count, 16, 0x80, 0xde);
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      write(out, table.keyAt(place), depth);
      write(out, table.valueAt(place), depth);
    }
  }
}
