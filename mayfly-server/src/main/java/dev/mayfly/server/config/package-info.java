/** Settings, each declared once for flags, the config file, CONFIG and the manual. */
@NullMarked
package dev.mayfly.server.config;

import org.jspecify.annotations.NullMarked;
