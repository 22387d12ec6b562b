/** Users, what each may do, and the record of what was refused. */
@NullMarked
package dev.mayfly.server.acl;

import org.jspecify.annotations.NullMarked;
