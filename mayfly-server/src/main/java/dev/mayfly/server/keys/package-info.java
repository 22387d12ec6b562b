/** Commands on keys of any type, on their deadlines, and on whole databases. */
@NullMarked
package dev.mayfly.server.keys;

import org.jspecify.annotations.NullMarked;
