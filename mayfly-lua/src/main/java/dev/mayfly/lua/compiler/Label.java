package dev.mayfly.lua.compiler;

/** A place that jumps lead to. */
final class Label {
  int pc;
}
