/** The HyperLogLog commands. */
@NullMarked
package dev.mayfly.server.hll;

import org.jspecify.annotations.NullMarked;
