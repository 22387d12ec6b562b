/** The ordered stream of effects that feeds the log and the replicas, and its replay. */
@NullMarked
package dev.mayfly.server.journal;

import org.jspecify.annotations.NullMarked;
