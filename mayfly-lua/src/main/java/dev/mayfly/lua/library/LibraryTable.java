package dev.mayfly.lua.library;

import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;

/** A library's table while it is being filled. */
final class LibraryTable {
  final LuaTable table;

  LibraryTable() {
    this(new LuaTable());
  }

  LibraryTable(LuaTable table) {
    this.table = table;
  }

  LibraryTable function(String name, LuaFunction function) {
    return value(name, function);
  }

  LibraryTable numeric(String name, LuaFunction.Numeric function) {
    return value(name, function);
  }

  LibraryTable value(String name, Object value) {
    table.define(name, value instanceof String text ? LuaString.of(text) : value);
    return this;
  }
}
