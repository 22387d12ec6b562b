/** The stream commands. */
@NullMarked
package dev.mayfly.server.stream;

import org.jspecify.annotations.NullMarked;
