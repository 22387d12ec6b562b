/** What the server tells of the commands that it runs: SLOWLOG, COMMANDLOG, LATENCY and MONITOR. */
@NullMarked
package dev.mayfly.server.monitoring;

import org.jspecify.annotations.NullMarked;
