/** Mayfly inside an application's own JVM. Start at {@link dev.mayfly.Mayfly#builder}. */
@NullMarked
package dev.mayfly;

import org.jspecify.annotations.NullMarked;
