/** Replication by PSYNC, as a primary and as a replica, with Valkey, Redis or Mayfly. */
@NullMarked
package dev.mayfly.server.replication;

import org.jspecify.annotations.NullMarked;
