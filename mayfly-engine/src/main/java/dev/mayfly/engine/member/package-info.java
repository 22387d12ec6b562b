/** What hashes and sets share: named members, packed in a record or spread over a table. */
@NullMarked
package dev.mayfly.engine.member;

import org.jspecify.annotations.NullMarked;
