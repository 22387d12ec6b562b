/**
 * Examines any Valkey, Redis or Mayfly through read-only commands: samples its keys, groups them by
 * prefix, and reports what will cause trouble. {@link dev.mayfly.server.doctor.Doctor} is the way
 * in.
 */
@NullMarked
package dev.mayfly.server.doctor;

import org.jspecify.annotations.NullMarked;
