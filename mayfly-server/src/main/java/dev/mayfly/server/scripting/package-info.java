/**
 * Lua scripts and functions. Every command here that touches the VM, the script cache or the
 * libraries holds all shard locks, which makes scripts atomic and is also what guards that state.
 */
@NullMarked
package dev.mayfly.server.scripting;

import org.jspecify.annotations.NullMarked;
