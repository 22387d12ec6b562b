/** What the commands of hashes and sets have in common. */
@NullMarked
package dev.mayfly.server.members;

import org.jspecify.annotations.NullMarked;
