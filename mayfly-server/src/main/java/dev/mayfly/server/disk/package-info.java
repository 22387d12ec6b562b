/** Files that survive a crash, and that only one server uses. */
@NullMarked
package dev.mayfly.server.disk;

import org.jspecify.annotations.NullMarked;
