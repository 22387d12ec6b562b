/**
 * Read-through caching on Mayfly, Valkey or Redis. Start at {@link dev.mayfly.cache.CacheService}.
 *
 * <p>Every operation is written once, as a chain of futures that takes an executor. Whatever may
 * run an application's code (a loader, a codec) runs on that executor and never on a network
 * thread. A blocking call passes its own thread as the executor.
 */
@NullMarked
package dev.mayfly.cache;

import org.jspecify.annotations.NullMarked;
