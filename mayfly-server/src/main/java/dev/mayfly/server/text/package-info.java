/** Valkey's small text formats: quoted words and glob patterns. */
@NullMarked
package dev.mayfly.server.text;

import org.jspecify.annotations.NullMarked;
