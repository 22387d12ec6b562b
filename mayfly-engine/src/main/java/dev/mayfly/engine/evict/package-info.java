/** The memory limit, and the policies that choose which keys to lose. */
@NullMarked
package dev.mayfly.engine.evict;

import org.jspecify.annotations.NullMarked;
