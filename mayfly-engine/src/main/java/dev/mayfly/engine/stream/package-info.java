/** Streams and their consumer groups. */
@NullMarked
package dev.mayfly.engine.stream;

import org.jspecify.annotations.NullMarked;
