/** The keyspace: shards, their locks, keys and their deadlines. */
@NullMarked
package dev.mayfly.engine;

import org.jspecify.annotations.NullMarked;
