/** The hash commands, with those for the deadlines of fields. */
@NullMarked
package dev.mayfly.server.hashes;

import org.jspecify.annotations.NullMarked;
