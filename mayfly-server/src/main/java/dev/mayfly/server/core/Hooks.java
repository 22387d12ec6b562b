package dev.mayfly.server.core;

import java.util.ArrayList;
import java.util.List;

/**
 * The listeners at one point. Walking them costs an array load when there are none, so a feature
 * adds its own only while it is in use. Thread-safe.
 */
public final class Hooks<T> {
  private final T[] none;
  private final List<T> list = new ArrayList<>();
  private volatile T[] array;

  public Hooks(T[] none) {
    this.none = none;
    this.array = none;
  }

  /** Adds a hook, unless it is there. */
  public void add(T hook) {
    set(hook, true);
  }

  /** Adds a hook ahead of the others, unless it is there. */
  public synchronized void addFirst(T hook) {
    if (!list.contains(hook)) {
      list.addFirst(hook);
      array = list.toArray(none);
    }
  }

  public synchronized void set(T hook, boolean present) {
    if (present != list.contains(hook)) {
      if (present) {
        list.add(hook);
      } else {
        list.remove(hook);
      }
      array = list.toArray(none);
    }
  }

  /** The hooks, in an array that must not be changed. */
  public T[] all() {
    return array;
  }
}
