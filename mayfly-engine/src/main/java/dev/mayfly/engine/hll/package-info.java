/** HyperLogLog sketches, which are strings in the byte format that Valkey and Redis share. */
@NullMarked
package dev.mayfly.engine.hll;

import org.jspecify.annotations.NullMarked;
