/** Snapshots without fork, their loading, and the commands that move single values. */
@NullMarked
package dev.mayfly.server.snapshot;

import org.jspecify.annotations.NullMarked;
