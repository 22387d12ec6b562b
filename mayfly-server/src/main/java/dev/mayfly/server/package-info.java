/** A server and the features that it is made of. */
@NullMarked
package dev.mayfly.server;

import org.jspecify.annotations.NullMarked;
