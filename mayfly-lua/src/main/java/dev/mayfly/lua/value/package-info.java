/**
 * Lua's values. They are plain Java objects: nil is {@code null}, and the others are {@link
 * Boolean}, {@link Double}, {@link LuaString}, {@link LuaTable}, {@link LuaFunction} and {@link
 * Opaque}.
 */
@NullMarked
package dev.mayfly.lua.value;

import org.jspecify.annotations.NullMarked;
