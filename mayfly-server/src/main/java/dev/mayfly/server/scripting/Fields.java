package dev.mayfly.server.scripting;

import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;

/** The fields by which a Lua table stands for a reply that Lua has no type for. */
final class Fields {
  static final LuaString OK = LuaString.of("ok");
  static final LuaString ERR = LuaString.of("err");
  static final LuaString DOUBLE = LuaString.of("double");
  static final LuaString MAP = LuaString.of("map");
  static final LuaString SET = LuaString.of("set");
  static final LuaString BIG_NUMBER = LuaString.of("big_number");
  static final LuaString VERBATIM = LuaString.of("verbatim_string");
  static final LuaString FORMAT = LuaString.of("format");
  static final LuaString STRING = LuaString.of("string");

  /** Marks a command's error, which the error statistics have counted already. */
  static final LuaString COUNTED = LuaString.of("ignore_error_stats_update");

  private Fields() {}

  static LuaTable table(LuaString field, Object value) {
    return new LuaTable(1).define(field, value);
  }

  /** An error table. A text of one word gets the code ERR. */
  static LuaTable error(String text) {
    return table(ERR, LuaString.of(text.contains(" ") ? text : "ERR " + text));
  }

  /** What an API function throws when it is misused. */
  static LuaError misuse(String message) {
    return LuaError.of(error("ERR " + message));
  }
}
