/** Off-heap memory. Raw addresses never leave this package. */
@NullMarked
package dev.mayfly.engine.memory;

import org.jspecify.annotations.NullMarked;
