/**
 * The RDB format of snapshots and DUMP payloads, with no knowledge of the engine. It reads what
 * Redis 6 to 8 and Valkey 7 to 9 write, and writes the plainest encodings, which they all read.
 */
@NullMarked
package dev.mayfly.server.rdb;

import org.jspecify.annotations.NullMarked;
