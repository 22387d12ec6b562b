/** Commands about connections. */
@NullMarked
package dev.mayfly.server.clients;

import org.jspecify.annotations.NullMarked;
