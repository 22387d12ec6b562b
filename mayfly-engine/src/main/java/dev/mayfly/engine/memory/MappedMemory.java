package dev.mayfly.engine.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/** Anonymous mappings, which cost nothing until written and can be returned in part. */
final class MappedMemory implements SystemMemory {
  /** The constants of sys/mman.h that differ between systems. */
  enum Flavor {
    LINUX(0x20, 4),
    MAC(0x1000, 5);

    final int mapAnonymous;
    final int adviseRelease;

    Flavor(int mapAnonymous, int adviseRelease) {
      this.mapAnonymous = mapAnonymous;
      this.adviseRelease = adviseRelease;
    }
  }

  private record Mapping(long address, long bytes) {}

  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_PRIVATE = 2;
  private static final long MAP_FAILED = -1;
  private static final int MADV_HUGEPAGE = 14;
  private static final int MADV_POPULATE_WRITE = 23;

  private static final MethodHandle MMAP =
      link(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MADVISE =
      link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));
  private static final MethodHandle MUNMAP =
      link("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));

  private final Flavor flavor;
  private final List<Mapping> mappings = new ArrayList<>();

  MappedMemory(Flavor flavor) {
    this.flavor = flavor;
  }

  @Override
  public long reserve(long bytes) {
    long address;
    try {
      address =
          (long)
              MMAP.invokeExact(
                  0L, bytes, PROT_READ_WRITE, MAP_PRIVATE | flavor.mapAnonymous, -1, 0L);
    } catch (Throwable e) {
      throw new IllegalStateException("mmap", e);
    }
    if (address == MAP_FAILED) {
      return 0;
    }
    mappings.add(new Mapping(address, bytes));
    return address;
  }

  @Override
  public void preferHugePages(long address, long bytes) {
    if (flavor == Flavor.LINUX) {
      advise(address, bytes, MADV_HUGEPAGE);
    }
  }

  /** Linux before 5.14 refuses the advice, which does no harm. */
  @Override
  public void populate(long address, long bytes) {
    if (flavor == Flavor.LINUX) {
      advise(address, bytes, MADV_POPULATE_WRITE);
    }
  }

  @Override
  public void release(long address, long bytes) {
    advise(address, bytes, flavor.adviseRelease);
  }

  @Override
  public void close() {
    try {
      for (Mapping mapping : mappings) {
        MUNMAP.invokeExact(mapping.address(), mapping.bytes());
      }
    } catch (Throwable e) {
      throw new IllegalStateException("munmap", e);
    }
    mappings.clear();
  }

  private static void advise(long address, long bytes, int advice) {
    try {
      MADVISE.invokeExact(address, bytes, advice);
    } catch (Throwable e) {
      throw new IllegalStateException("madvise", e);
    }
  }

  private static MethodHandle link(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }
}
