/** The list commands. */
@NullMarked
package dev.mayfly.server.list;

import org.jspecify.annotations.NullMarked;
