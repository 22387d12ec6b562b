/** A long run of every feature at once, with checks. {@link Soak} conducts it. */
@NullMarked
package dev.mayfly.bench.soak;

import org.jspecify.annotations.NullMarked;
