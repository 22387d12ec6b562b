/** Real Valkey and Redis servers on loopback, for tests and benchmarks. */
@NullMarked
package dev.mayfly.testkit;

import org.jspecify.annotations.NullMarked;
