package dev.mayfly.server.core;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import org.jspecify.annotations.Nullable;

/** Has a say in the deadlines of the keys that one call opens. Keys are named by their handles. */
public interface Lifetimes {
  /** Asked at the start of each call. */
  interface Source {
    @Nullable Lifetimes of(Call call);
  }

  void opened(int handle, Key key, Intent intent);

  void changed(int handle);

  /** See {@link Call#deadlineForValue}. */
  long deadlineForValue(int handle, long askedMillis, boolean relative);

  /** See {@link Call#deadlineForKey}. */
  long deadlineForKey(int handle, long askedMillis, boolean relative);

  /** See {@link Call#reportsExpiry}. */
  boolean reportsExpiry(int handle);

  /** The handler has returned or thrown, and its effects are written. The locks are still held. */
  void end(boolean succeeded);
}
