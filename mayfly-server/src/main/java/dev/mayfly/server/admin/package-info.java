/**
 * The admin port: a dashboard, Prometheus metrics and a health check over HTTP. It learns all that
 * it shows by running commands as the visitor, so the server's own passwords and permissions apply.
 */
@NullMarked
package dev.mayfly.server.admin;

import org.jspecify.annotations.NullMarked;
