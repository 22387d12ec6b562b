package dev.mayfly.engine.hll;

/** A string has a sketch's header, but its body does not describe the registers. */
public final class CorruptSketchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CorruptSketchException() {
    super("Corrupted HLL object detected", null, false, false);
  }
}
