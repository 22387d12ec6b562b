/** Sets, and their union, intersection and difference. */
@NullMarked
package dev.mayfly.engine.set;

import org.jspecify.annotations.NullMarked;
