/** The sorted-set commands. */
@NullMarked
package dev.mayfly.server.zset;

import org.jspecify.annotations.NullMarked;
