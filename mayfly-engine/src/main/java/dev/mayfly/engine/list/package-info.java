/** Lists. */
@NullMarked
package dev.mayfly.engine.list;

import org.jspecify.annotations.NullMarked;
