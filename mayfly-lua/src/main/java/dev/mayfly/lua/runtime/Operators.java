package dev.mayfly.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.NumberPrinter;
import dev.mayfly.lua.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Indexing, concatenation and the small operations. Each keeps its common case short and apart from
 * its metamethods, so that the JVM inlines it into compiled scripts.
 */
public final class Operators {
  private static final LuaString INDEX = LuaString.of("__index");
  private static final LuaString NEW_INDEX = LuaString.of("__newindex");
  private static final LuaString CONCAT = LuaString.of("__concat");
  private static final LuaString COUNT = LuaString.of("n");
  private static final int MAX_METATABLE_CHAIN = 100;

  private Operators() {}

  /** {@code object[key]}, with metamethods. */
  public static @Nullable Object get(LuaVm vm, @Nullable Object object, @Nullable Object key) {
    Object value = object instanceof LuaTable table ? table.get(key) : null;
    return value != null || isPlain(object) ? value : inherit(vm, object, key);
  }

  static @Nullable Object getField(LuaVm vm, @Nullable Object object, LuaString key) {
    Object value = object instanceof LuaTable table ? table.get(key) : null;
    return value != null || isPlain(object) ? value : inherit(vm, object, key);
  }

  static @Nullable Object getItem(LuaVm vm, @Nullable Object object, double key) {
    Object value = object instanceof LuaTable table ? table.get(key) : null;
    return value != null || isPlain(object) ? value : inherit(vm, object, key);
  }

  static void set(LuaVm vm, @Nullable Object object, @Nullable Object key, @Nullable Object value) {
    if (object instanceof LuaTable table && table.metatable() == null) {
      table.set(key, value);
    } else {
      delegate(vm, object, key, value);
    }
  }

  static void setItem(LuaVm vm, @Nullable Object object, double key, @Nullable Object value) {
    if (object instanceof LuaTable table && table.metatable() == null) {
      table.set(key, value);
    } else {
      delegate(vm, object, key, value);
    }
  }

  static @Nullable Object getGlobal(LuaVm vm, @Nullable Object name) {
    return get(vm, vm.environment, name);
  }

  static void setGlobal(LuaVm vm, @Nullable Object name, @Nullable Object value) {
    set(vm, vm.environment, name, value);
  }

  static Object newCell(@Nullable Object value) {
    return new Cell(value);
  }

  static @Nullable Object getCell(@Nullable Object cell) {
    return ((Cell) requireNonNull(cell)).value;
  }

  static void setCell(@Nullable Object cell, @Nullable Object value) {
    ((Cell) requireNonNull(cell)).value = value;
  }

  static @Nullable Object upvalue(Closure closure, int index) {
    return closure.cells[index];
  }

  static Object closure(Closure enclosing, int child, @Nullable Object[] cells) {
    return new Closure(enclosing.routine.children[child], cells);
  }

  static Object newTable(int fields) {
    return fields == 0 ? new LuaTable() : new LuaTable(fields);
  }

  static Object newList(@Nullable Object[] items) {
    return LuaTable.list(items);
  }

  static void setItems(@Nullable Object table, int offset, @Nullable Object[] items) {
    ((LuaTable) requireNonNull(table)).setItems(offset, items);
  }

  static Object argumentTable(@Nullable Object results) {
    @Nullable Object[] items = Values.spread(new @Nullable Object[] {results});
    return LuaTable.list(items).define(COUNT, (double) items.length);
  }

  static Object not(@Nullable Object value) {
    return !Values.isTrue(value);
  }

  static double length(@Nullable Object value) {
    if (value instanceof LuaTable table) {
      return table.length();
    }
    if (value instanceof LuaString text) {
      return text.length();
    }
    throw LuaError.operand("get length of", value, 0);
  }

  static @Nullable Object concat(LuaVm vm, @Nullable Object[] parts) {
    int last = parts.length - 1;
    // Lua works from the right, joining each run of strings and numbers at once.
    while (last > 0) {
      int first = last;
      while (first >= 0 && (parts[first] instanceof LuaString || parts[first] instanceof Double)) {
        first--;
      }
      if (++first < last) {
        parts[first] = join(vm.budget, parts, first, last);
        last = first;
      } else {
        last--;
        parts[last] = concatByMetamethod(vm, parts, last);
      }
    }
    return parts[0];
  }

  /** The metamethod of the left operand, or else of the right. */
  static @Nullable Object eitherMetamethod(
      LuaVm vm, @Nullable Object left, @Nullable Object right, LuaString event) {
    Object handler = vm.metamethod(left, event);
    return handler != null ? handler : vm.metamethod(right, event);
  }

  private static LuaString join(Budget budget, @Nullable Object[] parts, int first, int last) {
    long size = 0;
    for (int i = first; i <= last; i++) {
      if (parts[i] instanceof Double number) {
        parts[i] = NumberPrinter.toText(number);
      }
      size += ((LuaString) requireNonNull(parts[i])).length();
    }
    budget.reserve(size);
    // Copying the first part as the array is made spares zeroing it, which appending to a long
    // string needs.
    byte[] head = ((LuaString) requireNonNull(parts[first])).bytes();
    byte[] joined = Arrays.copyOf(head, (int) size);
    for (int i = first + 1, at = head.length; i <= last; i++) {
      byte[] part = ((LuaString) requireNonNull(parts[i])).bytes();
      System.arraycopy(part, 0, joined, at, part.length);
      at += part.length;
    }
    return LuaString.wrap(joined);
  }

  private static @Nullable Object concatByMetamethod(LuaVm vm, @Nullable Object[] parts, int left) {
    Object handler = eitherMetamethod(vm, parts[left], parts[left + 1], CONCAT);
    if (handler == null) {
      int culprit = Values.toText(parts[left]) == null ? left : left + 1;
      throw LuaError.operand("concatenate", parts[culprit], culprit);
    }
    return Values.first(Calls.nested(vm, handler, parts[left], parts[left + 1]));
  }

  private static boolean isPlain(@Nullable Object object) {
    return object instanceof LuaTable table && table.metatable() == null;
  }

  /** Follows {@code __index} from an object that does not have {@code key} itself. */
  private static @Nullable Object inherit(LuaVm vm, @Nullable Object start, @Nullable Object key) {
    if (start instanceof LuaString) {
      return vm.stringMethods.get(key);
    }
    Object object = start;
    for (int step = 0; step < MAX_METATABLE_CHAIN; step++) {
      Object handler = vm.metamethod(object, INDEX);
      if (handler instanceof LuaTable table) {
        Object value = table.get(key);
        if (value != null) {
          return value;
        }
      } else if (handler instanceof LuaFunction) {
        return Values.first(Calls.nested(vm, handler, object, key));
      } else if (handler == null) {
        if (object instanceof LuaTable) {
          return null;
        }
        throw LuaError.operand("index", object, -step);
      }
      object = handler;
    }
    throw LuaError.operation("loop in gettable");
  }

  /** Stores into an object that may have a {@code __newindex}. */
  private static void delegate(
      LuaVm vm, @Nullable Object start, @Nullable Object key, @Nullable Object value) {
    Object object = start;
    for (int step = 0; step < MAX_METATABLE_CHAIN; step++) {
      Object handler = vm.metamethod(object, NEW_INDEX);
      if (object instanceof LuaTable table && (handler == null || table.get(key) != null)) {
        table.set(key, value);
        return;
      }
      if (handler == null) {
        throw LuaError.operand("index", object, -step);
      }
      if (handler instanceof LuaFunction) {
        Calls.nested(vm, handler, object, key, value);
        return;
      }
      object = handler;
    }
    throw LuaError.operation("loop in settable");
  }
}
