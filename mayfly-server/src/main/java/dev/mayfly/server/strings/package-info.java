/** String and bitmap commands. */
@NullMarked
package dev.mayfly.server.strings;

import org.jspecify.annotations.NullMarked;
