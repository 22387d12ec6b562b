/** Lifetime rules: what an operator states once about the keys under a prefix. */
@NullMarked
package dev.mayfly.server.rules;

import org.jspecify.annotations.NullMarked;
