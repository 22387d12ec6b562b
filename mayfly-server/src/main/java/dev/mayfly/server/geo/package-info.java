/** The geo commands, which keep places in sorted sets. */
@NullMarked
package dev.mayfly.server.geo;

import org.jspecify.annotations.NullMarked;
