package dev.mayfly.server.core;

/** A user that a session can be logged in as. Thread-safe. */
public interface Account {
  String name();

  boolean isEnabled();

  boolean needsPassword();
}
