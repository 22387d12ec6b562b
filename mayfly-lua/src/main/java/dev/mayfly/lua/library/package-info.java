/** Lua's libraries that touch nothing outside the script, and cjson, cmsgpack, struct and bit. */
@NullMarked
package dev.mayfly.lua.library;

import org.jspecify.annotations.NullMarked;
