/** Sockets and event loops. */
@NullMarked
package dev.mayfly.server.net;

import org.jspecify.annotations.NullMarked;
