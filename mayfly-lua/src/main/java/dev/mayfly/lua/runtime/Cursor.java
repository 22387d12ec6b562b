package dev.mayfly.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * The state of a generic {@code for}. It walks a table directly for {@code pairs} and {@code
 * ipairs}.
 */
public final class Cursor {
  /** The iterator that {@code pairs} returns, and the global {@code next}. */
  public static final LuaFunction NEXT = Cursor::next;

  /** The iterator that {@code ipairs} returns. */
  public static final LuaFunction NEXT_ITEM = Cursor::nextItem;

  private final @Nullable Object iterator;
  private final @Nullable Object state;
  private final @Nullable LuaTable table;
  private final boolean itemsOnly;

  /** The place in {@link #table} after the current one. */
  private int following;

  private @Nullable Object control;

  /** The current value in {@link #table}, or else the iterator's results. */
  private @Nullable Object current;

  @SuppressWarnings("ReferenceEquality")
  private Cursor(@Nullable Object iterator, @Nullable Object state, @Nullable Object control) {
    this.iterator = iterator;
    this.state = state;
    this.control = control;
    this.itemsOnly = iterator == NEXT_ITEM && control instanceof Double start && start == 0;
    boolean direct = itemsOnly || (iterator == NEXT && control == null);
    this.table = direct && state instanceof LuaTable walked ? walked : null;
  }

  static Object open(@Nullable Object iterator, @Nullable Object state, @Nullable Object control) {
    return new Cursor(iterator, state, control);
  }

  static boolean advance(LuaVm vm, @Nullable Object opened) {
    Cursor cursor = (Cursor) requireNonNull(opened);
    LuaTable table = cursor.table;
    if (table == null) {
      cursor.current = Calls.nested(vm, cursor.iterator, cursor.state, cursor.control);
      cursor.control = Values.first(cursor.current);
      return cursor.control != null;
    }
    if (cursor.itemsOnly) {
      cursor.current = table.get(++cursor.following);
      return cursor.current != null;
    }
    int place = table.next(cursor.following);
    cursor.following = place + 1;
    cursor.current = place == LuaTable.END ? null : table.valueAt(place);
    return place != LuaTable.END;
  }

  static @Nullable Object item(@Nullable Object opened, int index) {
    Cursor cursor = (Cursor) requireNonNull(opened);
    if (cursor.table == null) {
      return Values.pick(cursor.current, index);
    }
    if (index == 0) {
      return cursor.itemsOnly
          ? (Object) (double) cursor.following
          : cursor.table.keyAt(cursor.following - 1);
    }
    return index == 1 ? cursor.current : null;
  }

  private static @Nullable Object next(@Nullable Object[] args) {
    LuaTable table = Args.table(args, 0);
    Object key = Values.at(args, 1);
    int from = key == null ? 0 : table.placeOf(key) + 1;
    if (key != null && from == 0) {
      throw LuaError.operation("invalid key to 'next'");
    }
    int place = table.next(from);
    return place == LuaTable.END ? null : Values.results(table.keyAt(place), table.valueAt(place));
  }

  private static @Nullable Object nextItem(@Nullable Object[] args) {
    int position = Args.integer(args, 1) + 1;
    Object value = Args.table(args, 0).get(position);
    return value == null ? Values.NONE : Values.results((double) position, value);
  }
}
