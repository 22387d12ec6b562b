package dev.mayfly.engine.memory;

/** The system refused more memory, or a shard has no page numbers left. */
public final class MemoryExhaustedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MemoryExhaustedException(String message) {
    super(message);
  }
}
