/** The wire protocol: requests, replies and the forms of numbers. */
@NullMarked
package dev.mayfly.server.resp;

import org.jspecify.annotations.NullMarked;
