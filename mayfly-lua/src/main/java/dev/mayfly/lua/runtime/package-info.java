/**
 * Runs Lua. Every function starts in the {@link Interpreter}, whose frames are on the heap, so that
 * coroutines, tail calls and deep recursion need no threads and no Java stack. Functions and loops
 * that run often are translated to JVM bytecode by the {@link Jit}. Both get the meaning of each
 * operation from {@link Operators} and {@link Arithmetic}.
 */
@NullMarked
package dev.mayfly.lua.runtime;

import org.jspecify.annotations.NullMarked;
