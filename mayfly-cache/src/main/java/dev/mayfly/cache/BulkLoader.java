package dev.mayfly.cache;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The one form that all loaders take inside. A key with no value in the map is "not found". */
interface BulkLoader<V> {
  CompletionStage<? extends Map<String, ? extends @Nullable V>> load(Set<String> keys);
}
