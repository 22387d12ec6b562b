/** The set commands. */
@NullMarked
package dev.mayfly.server.sets;

import org.jspecify.annotations.NullMarked;
