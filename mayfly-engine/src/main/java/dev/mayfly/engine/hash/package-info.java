/** Hashes, whose fields may have deadlines. */
@NullMarked
package dev.mayfly.engine.hash;

import org.jspecify.annotations.NullMarked;
