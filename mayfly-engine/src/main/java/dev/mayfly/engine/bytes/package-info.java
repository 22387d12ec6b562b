/** Byte strings on the heap, and their hash. */
@NullMarked
package dev.mayfly.engine.bytes;

import org.jspecify.annotations.NullMarked;
