/** CLIENT TRACKING: telling clients when keys that they have cached change. */
@NullMarked
package dev.mayfly.server.tracking;

import org.jspecify.annotations.NullMarked;
