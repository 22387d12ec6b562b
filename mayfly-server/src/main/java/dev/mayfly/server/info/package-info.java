/** Commands about the server itself. */
@NullMarked
package dev.mayfly.server.info;

import org.jspecify.annotations.NullMarked;
