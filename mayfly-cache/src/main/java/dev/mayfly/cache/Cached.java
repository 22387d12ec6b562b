package dev.mayfly.cache;

import org.jspecify.annotations.Nullable;

/** What a cache holds for a key: a value, or null if it holds "not found". */
public record Cached<V>(@Nullable V value) {}
