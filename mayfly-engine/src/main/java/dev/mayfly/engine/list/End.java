package dev.mayfly.engine.list;

/** An end of a list. Index 0 is at the left. */
public enum End {
  LEFT,
  RIGHT
}
