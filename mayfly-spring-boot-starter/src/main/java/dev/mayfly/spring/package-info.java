/** Spring's cache annotations on {@link dev.mayfly.cache.CacheService}. */
@NullMarked
package dev.mayfly.spring;

import org.jspecify.annotations.NullMarked;
