/** The append-only log, in Valkey's multi-part layout. */
@NullMarked
package dev.mayfly.server.aof;

import org.jspecify.annotations.NullMarked;
