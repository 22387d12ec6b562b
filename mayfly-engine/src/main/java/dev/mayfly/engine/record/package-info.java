/** Records, and tables of them: a database, or the members of a large collection. */
@NullMarked
package dev.mayfly.engine.record;

import org.jspecify.annotations.NullMarked;
