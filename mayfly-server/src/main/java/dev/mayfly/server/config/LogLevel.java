package dev.mayfly.server.config;

/** Valkey's log levels, from the most talkative. */
public enum LogLevel {
  DEBUG,
  VERBOSE,
  NOTICE,
  WARNING,
  NOTHING
}
