/** The hash index, which also finds what is due. */
@NullMarked
package dev.mayfly.engine.index;

import org.jspecify.annotations.NullMarked;
