package dev.mayfly.lua.value;

/** A value that a script can only pass around and compare: a coroutine or a userdata. */
public interface Opaque {
  /** What Lua's {@code type} answers. */
  String typeName();
}
