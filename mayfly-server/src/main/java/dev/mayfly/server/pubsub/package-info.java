/** Channels, and keyspace notifications. */
@NullMarked
package dev.mayfly.server.pubsub;

import org.jspecify.annotations.NullMarked;
