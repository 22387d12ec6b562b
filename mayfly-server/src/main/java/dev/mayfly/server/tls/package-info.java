/** TLS for clients and replication: the settings, and the keys and certificates that they name. */
@NullMarked
package dev.mayfly.server.tls;

import org.jspecify.annotations.NullMarked;
