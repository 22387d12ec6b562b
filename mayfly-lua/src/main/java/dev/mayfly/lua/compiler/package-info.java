/** Turns Lua source into {@link dev.mayfly.lua.compiler.Prototype}s of register code. */
@NullMarked
package dev.mayfly.lua.compiler;

import org.jspecify.annotations.NullMarked;
