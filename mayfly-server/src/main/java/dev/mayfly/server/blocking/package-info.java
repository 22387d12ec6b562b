/** Clients that wait for keys to be fed. */
@NullMarked
package dev.mayfly.server.blocking;

import org.jspecify.annotations.NullMarked;
