package dev.mayfly.engine.memory;

import java.util.Arrays;
import java.util.BitSet;

/**
 * The 16 KB pages that all shards share. Thread-safe.
 *
 * <p>The system takes memory back only in extents of 2 MB, the size of a huge page. So the pool
 * always hands out its lowest free page, shards move pages that lie above the {@link #waterline},
 * and extents that become empty are released. Address space is never unmapped before {@link
 * #close}, which makes a read through a stale address harmless.
 */
public final class PagePool implements AutoCloseable {
  public static final int PAGE_BYTES = 16 * 1024;

  private static final int EXTENT_PAGES = 128;
  private static final long EXTENT_BYTES = (long) EXTENT_PAGES * PAGE_BYTES;
  private static final int REGION_PAGES = 32 * EXTENT_PAGES;
  private static final long REGION_BYTES = (long) REGION_PAGES * PAGE_BYTES;

  /** Empty extents that are kept, so that a load that hovers does not fault them in repeatedly. */
  private static final int SPARE_EXTENTS = 2;

  private final SystemMemory system;
  private final BitSet taken = new BitSet();
  private final BitSet residentExtents = new BitSet();
  private final long readableAddress;
  private volatile long[] regions = {};
  private volatile int usedPages;
  private int peakPages;
  private int lowestFree;

  public PagePool(SystemMemory system) {
    this.system = system;
    if (!mapRegion()) {
      throw new MemoryExhaustedException("The system has no memory for the first pages");
    }
    readableAddress = regions[0] + PAGE_BYTES;
  }

  /** The bytes of all pages in use, holes included. */
  public long usedBytes() {
    return (long) usedPages * PAGE_BYTES;
  }

  public synchronized long peakBytes() {
    return (long) peakPages * PAGE_BYTES;
  }

  /** The bytes that the system has not been given back. */
  public synchronized long residentBytes() {
    return residentExtents.cardinality() * EXTENT_BYTES;
  }

  /** Gets address space for {@code bytes} more, so that a write does not fail half done. */
  public boolean prepare(long bytes) {
    return isMapped(bytes) || mapFor(bytes);
  }

  /**
   * Has the system clear a spare extent on this thread's time, so that the thread that will fill it
   * need not wait for that. A tiny pool gets none.
   */
  public void populateSpare() {
    int extent = claimSpareExtent();
    if (extent >= 0) {
      system.populate(address(extent * EXTENT_PAGES), EXTENT_BYTES);
    }
  }

  /** Pages at or above this number should move down, to let their extents go. */
  public int waterline() {
    int used = usedPages;
    return (Math.ceilDiv(used + used / 64, EXTENT_PAGES) + SPARE_EXTENTS) * EXTENT_PAGES;
  }

  public synchronized boolean hasPagesAboveWaterline() {
    return taken.length() > waterline();
  }

  /** Gives one empty extent back to the system, and says whether there was one. */
  public synchronized boolean releaseExtent() {
    int kept = usedPages == 0 ? 1 : waterline() / EXTENT_PAGES;
    int extent = residentExtents.length() - 1;
    for (; extent >= kept; extent = residentExtents.previousSetBit(extent - 1)) {
      int first = extent * EXTENT_PAGES;
      if (taken.previousSetBit(first + EXTENT_PAGES - 1) < first) {
        system.release(address(first), EXTENT_BYTES);
        residentExtents.clear(extent);
        return true;
      }
    }
    return false;
  }

  /** No thread may touch any page afterwards. */
  @Override
  public synchronized void close() {
    system.close();
  }

  /** Unlike {@link #prepare}, this may count on the reserve that a write was prepared with. */
  boolean canGive(long bytes) {
    return usedBytes() + bytes <= regions.length * REGION_BYTES || mapFor(bytes);
  }

  synchronized int take() {
    int page = taken.nextClearBit(lowestFree);
    if (page / REGION_PAGES == regions.length && !mapRegion()) {
      throw new MemoryExhaustedException("The system has no more memory");
    }
    taken.set(page);
    residentExtents.set(page / EXTENT_PAGES);
    lowestFree = page + 1;
    int used = usedPages + 1;
    usedPages = used;
    peakPages = Math.max(peakPages, used);
    return page;
  }

  synchronized void give(int page) {
    taken.clear(page);
    lowestFree = Math.min(lowestFree, page);
    int used = usedPages - 1;
    usedPages = used;
  }

  long address(int page) {
    return regions[page / REGION_PAGES] + (long) (page % REGION_PAGES) * PAGE_BYTES;
  }

  /**
   * What unused entries of an address table hold, so that a read without the lock is safe. That may
   * fall just before it: the last byte of a slot whose size reads as 0, or a block's header.
   */
  long readableAddress() {
    return readableAddress;
  }

  private synchronized int claimSpareExtent() {
    int used = Math.ceilDiv(usedPages, EXTENT_PAGES);
    int extent = residentExtents.nextClearBit(used);
    if (used <= SPARE_EXTENTS
        || extent >= used + SPARE_EXTENTS
        || !prepare(SPARE_EXTENTS * EXTENT_BYTES)) {
      return -1;
    }
    residentExtents.set(extent);
    return extent;
  }

  private boolean isMapped(long bytes) {
    return usedBytes() + bytes + EXTENT_BYTES <= regions.length * REGION_BYTES;
  }

  private synchronized boolean mapFor(long bytes) {
    while (!isMapped(bytes)) {
      if (!mapRegion()) {
        return false;
      }
    }
    return true;
  }

  private boolean mapRegion() {
    // One extra extent lets the region be aligned; another catches stray reads past its end.
    long mapping = system.reserve(REGION_BYTES + 2 * EXTENT_BYTES);
    if (mapping == 0) {
      return false;
    }
    long start = (mapping + EXTENT_BYTES - 1) & -EXTENT_BYTES;
    long smallPages = regions.length == 0 ? EXTENT_BYTES : 0; // a tiny cache stays tiny
    system.preferHugePages(start + smallPages, REGION_BYTES - smallPages);
    long[] grown = Arrays.copyOf(regions, regions.length + 1);
    grown[grown.length - 1] = start;
    regions = grown;
    return true;
  }
}
