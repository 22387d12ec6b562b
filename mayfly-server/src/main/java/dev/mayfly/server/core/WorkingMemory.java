package dev.mayfly.server.core;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.HeapShares;

/** Counts what one call copies from the store to the Java heap, which may be far smaller. */
public final class WorkingMemory {
  /** A slice, the header of its array, and a place in a list. */
  private static final int BYTES_PER_COPY = 72;

  private long bytes;

  /** Asks for memory before it is allocated, and before any change or reply. */
  public void take(long wanted) {
    bytes += wanted;
    check();
  }

  public Slice copy(Bytes source) {
    take(BYTES_PER_COPY + (long) source.length());
    return Slice.of(source.toArray());
  }

  /**
   * Asks for a copy's memory inside a walk that must not throw. {@link #check} follows the walk.
   */
  public boolean mayCopy(Bytes source) {
    bytes += BYTES_PER_COPY + (long) source.length();
    return bytes <= HeapShares.COMMAND_BYTES;
  }

  public void check() {
    if (bytes > HeapShares.COMMAND_BYTES) {
      throw new CommandError("OOM command needs more than a quarter of the Java heap");
    }
  }
}
