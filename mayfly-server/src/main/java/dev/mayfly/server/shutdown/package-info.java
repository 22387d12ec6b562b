/** Stopping without losing writes: SHUTDOWN, and what a signal does. */
@NullMarked
package dev.mayfly.server.shutdown;

import org.jspecify.annotations.NullMarked;
