/** CONFIG and COMMAND, through which a client reads the declarations of settings and commands. */
@NullMarked
package dev.mayfly.server.introspect;

import org.jspecify.annotations.NullMarked;
