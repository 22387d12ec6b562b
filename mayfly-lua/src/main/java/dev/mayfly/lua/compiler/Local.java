package dev.mayfly.lua.compiler;

/** A local variable. The parser learns how it is used, and the generator gives it a register. */
final class Local {
  final String name;
  boolean used;
  boolean captured;
  boolean reassigned;
  int register;

  Local(String name) {
    this.name = name;
  }

  /** Closures copy a variable that never changes, and share any other through a cell. */
  boolean livesInCell() {
    return captured && reassigned;
  }
}
