/** String values. */
@NullMarked
package dev.mayfly.engine.string;

import org.jspecify.annotations.NullMarked;
