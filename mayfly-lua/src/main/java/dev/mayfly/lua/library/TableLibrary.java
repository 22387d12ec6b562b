package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** The table {@code table}. As in Lua 5.1, it ignores metamethods. */
final class TableLibrary {
  private final LuaVm vm;

  TableLibrary(LuaVm vm) {
    this.vm = vm;
  }

  LuaTable create() {
    return new LibraryTable()
        .function("concat", this::concat)
        .function("insert", this::insert)
        .function("remove", this::remove)
        .function("sort", this::sort)
        .function("foreach", this::forEach)
        .function("foreachi", this::forEachItem)
        .function("setn", TableLibrary::setLength)
        .numeric("getn", args -> Args.table(args, 0).length())
        .numeric("maxn", args -> largestKey(Args.table(args, 0)))
        .table;
  }

  private Object concat(@Nullable Object[] args) {
    LuaString separator = Args.string(args, 1, LuaString.EMPTY);
    LuaTable table = Args.table(args, 0);
    int first = Args.integer(args, 2, 1);
    int last = Args.integer(args, 3, table.length());
    Buffer joined = new Buffer(vm.budget(), 64);
    for (long position = first; position <= last; position++) {
      vm.budget().tick();
      Object item = table.get((int) position);
      LuaString text = Values.toText(item);
      if (text == null) {
        throw LuaError.raised(
            "invalid value (%s) at index %s in table for 'concat'"
                .formatted(Values.typeName(item), position));
      }
      joined.add(text);
      if (position < last && separator.length() > 0) {
        joined.add(separator);
      }
    }
    return joined.build();
  }

  private Object insert(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    int end = table.length() + 1;
    if (args.length == 2) {
      table.set(end, args[1]);
    } else if (args.length == 3) {
      insertAt(table, Args.integer(args, 1), end, args[2]);
    } else {
      throw LuaError.raised("wrong number of arguments to 'insert'");
    }
    return Values.NONE;
  }

  private void insertAt(LuaTable table, int position, int end, @Nullable Object value) {
    int first = Math.max(position, 1);
    if (first < end) {
      vm.budget().spend((long) (end - first) * Integer.BYTES);
      table.set(end, table.get(end - 1));
      table.move(first, first + 1, end - 1 - first);
    }
    // A position far below 1 shifts billions of keys, so the host must be able to interrupt it.
    for (int key = first; key > position; key--) {
      vm.budget().tick();
      table.set(key, table.get(key - 1));
    }
    table.set(position, value);
  }

  private @Nullable Object remove(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    int last = table.length();
    int position = Args.integer(args, 1, last);
    if (position < 1 || position > last) {
      return Values.NONE;
    }
    Object removed = table.get(position);
    if (position < last) {
      vm.budget().spend((long) (last - position) * Integer.BYTES);
      table.move(position + 1, position, last - position);
    }
    table.set(last, null);
    return removed;
  }

  private Object sort(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    LuaFunction order = Values.at(args, 1) == null ? null : Args.function(args, 1);
    new Sorter(vm, table, order).sort(1, table.length());
    return Values.NONE;
  }

  private @Nullable Object forEach(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    LuaFunction visitor = Args.function(args, 1);
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      Object verdict = Values.first(vm.call(visitor, table.keyAt(place), table.valueAt(place)));
      if (verdict != null) {
        return verdict;
      }
    }
    return Values.NONE;
  }

  private @Nullable Object forEachItem(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    LuaFunction visitor = Args.function(args, 1);
    for (int position = 1, last = table.length(); position <= last; position++) {
      Object verdict = Values.first(vm.call(visitor, (double) position, table.get(position)));
      if (verdict != null) {
        return verdict;
      }
    }
    return Values.NONE;
  }

  private static Object setLength(@Nullable Object[] args) {
    Args.table(args, 0);
    throw LuaError.raised("'setn' is obsolete");
  }

  private double largestKey(LuaTable table) {
    double largest = 0;
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      vm.budget().tick();
      if (table.keyAt(place) instanceof Double key && key > largest) {
        largest = key;
      }
    }
    return largest;
  }
}
