/** Commands as data, the dispatcher that runs them, and the points where features attach. */
@NullMarked
package dev.mayfly.server.core;

import org.jspecify.annotations.NullMarked;
