package dev.mayfly.engine.memory;

/** Where a {@link PagePool} gets its address space. */
public interface SystemMemory extends AutoCloseable {
  /** Mapped memory on Linux and macOS, and elsewhere an arena, which gives nothing back early. */
  static SystemMemory open() {
    String system = System.getProperty("os.name");
    if (system.startsWith("Linux")) {
      return new MappedMemory(MappedMemory.Flavor.LINUX);
    }
    return system.startsWith("Mac") ? new MappedMemory(MappedMemory.Flavor.MAC) : arena();
  }

  static SystemMemory arena() {
    return new ArenaMemory();
  }

  /** The address of {@code bytes} that stay readable until {@link #close}, or 0 if refused. */
  long reserve(long bytes);

  /** Asks for huge pages, which make random access cheaper. */
  void preferHugePages(long address, long bytes);

  /** Asks for the memory now instead of at its first use. Its content stays as it is. */
  default void populate(long address, long bytes) {}

  /** Lets the system take the memory back. Its content is lost, but it can still be used. */
  void release(long address, long bytes);

  @Override
  void close();
}
