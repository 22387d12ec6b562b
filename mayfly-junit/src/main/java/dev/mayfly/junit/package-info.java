/** A fresh server for each JUnit test, with a clock that the test moves. */
@NullMarked
package dev.mayfly.junit;

import org.jspecify.annotations.NullMarked;
