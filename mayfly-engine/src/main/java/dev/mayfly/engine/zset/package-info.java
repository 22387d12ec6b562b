/** Sorted sets: one run of entries in the key's record, or a counted B+ tree of such runs. */
@NullMarked
package dev.mayfly.engine.zset;

import org.jspecify.annotations.NullMarked;
