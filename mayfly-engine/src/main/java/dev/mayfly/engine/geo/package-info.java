/** Places on the earth as the scores of a sorted set, and searches among them. */
@NullMarked
package dev.mayfly.engine.geo;

import org.jspecify.annotations.NullMarked;
