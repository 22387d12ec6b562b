package dev.mayfly.lua.runtime;

import org.jspecify.annotations.Nullable;

/** A variable that closures share. */
final class Cell {
  @Nullable Object value;

  Cell(@Nullable Object value) {
    this.value = value;
  }
}
