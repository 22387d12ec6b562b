/** A small blocking RESP2 and RESP3 client, for the times when Mayfly talks to another server. */
@NullMarked
package dev.mayfly.server.client;

import org.jspecify.annotations.NullMarked;
