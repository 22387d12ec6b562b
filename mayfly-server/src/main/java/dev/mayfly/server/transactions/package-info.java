/** MULTI, EXEC and WATCH. */
@NullMarked
package dev.mayfly.server.transactions;

import org.jspecify.annotations.NullMarked;
