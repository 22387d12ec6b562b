/** Benchmarks that put the same load on Mayfly, Valkey and Redis. {@link Suites} lists them. */
@NullMarked
package dev.mayfly.bench;

import org.jspecify.annotations.NullMarked;
