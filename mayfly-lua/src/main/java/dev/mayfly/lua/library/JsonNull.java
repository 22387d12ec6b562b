package dev.mayfly.lua.library;

import dev.mayfly.lua.value.Opaque;

/** {@code cjson.null}. */
enum JsonNull implements Opaque {
  INSTANCE;

  @Override
  public String typeName() {
    return "userdata";
  }
}
