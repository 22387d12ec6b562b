/** The program around a standalone server: its command line, log, signals and pid file. */
@NullMarked
package dev.mayfly.server.cli;

import org.jspecify.annotations.NullMarked;
