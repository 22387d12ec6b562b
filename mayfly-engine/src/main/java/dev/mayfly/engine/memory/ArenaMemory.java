package dev.mayfly.engine.memory;

import java.lang.foreign.Arena;

/** Memory for systems without {@code mmap}. */
final class ArenaMemory implements SystemMemory {
  private final Arena arena = Arena.ofShared();

  @Override
  public long reserve(long bytes) {
    try {
      return arena.allocate(bytes).address();
    } catch (OutOfMemoryError refused) {
      return 0;
    }
  }

  @Override
  public void preferHugePages(long address, long bytes) {}

  @Override
  public void release(long address, long bytes) {}

  @Override
  public void close() {
    arena.close();
  }
}
