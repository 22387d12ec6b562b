package dev.mayfly.engine.memory;

import static dev.mayfly.engine.memory.PagePool.PAGE_BYTES;

import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Numbers the pages of one allocator and turns references into addresses.
 *
 * <pre>
 * reference:  | page number (21 bits) | offset / 8 (11 bits) |      0 is no reference
 * entry:      | page address (50 bits) | slot size (14 bits) |
 * </pre>
 *
 * References do not say where a page is, so a page moves with one copy and one store.
 */
final class PageTable {
  private static final int OFFSET_BITS = 11;
  private static final int MAX_PAGES = 1 << (Integer.SIZE - OFFSET_BITS);
  private static final int INITIAL_PAGES = 16;

  private final PagePool pool;
  private long[] entries = {};

  /** The pool's number for each page in use; otherwise the complement of the next free number. */
  private int[] poolPages = {};

  private int firstFree;
  private int limit;
  private int count;

  PageTable(PagePool pool) {
    this.pool = pool;
    clear();
  }

  static int pageOf(int ref) {
    return ref >>> OFFSET_BITS;
  }

  static int ref(int page, int offset) {
    return page << OFFSET_BITS | offset >> 3;
  }

  long address(int ref) {
    return (entries[pageOf(ref)] & -PAGE_BYTES) + ((ref << 3) & (PAGE_BYTES - 1));
  }

  int slotBytes(int ref) {
    return (int) entries[pageOf(ref)] & (PAGE_BYTES - 1);
  }

  int count() {
    return count;
  }

  /** All page numbers are below this. */
  int limit() {
    return limit;
  }

  int add(int slotBytes) {
    if (firstFree == 0 && limit == entries.length) {
      if (limit == MAX_PAGES) {
        throw new MemoryExhaustedException("A shard holds at most 32 GB");
      }
      resize(2 * limit);
    }
    int poolPage = pool.take();
    int page = firstFree;
    if (page == 0) {
      page = limit++;
    } else {
      firstFree = ~poolPages[page];
    }
    poolPages[page] = poolPage;
    entries[page] = pool.address(poolPage) | slotBytes;
    count++;
    return page;
  }

  void remove(int page) {
    pool.give(poolPages[page]);
    poolPages[page] = ~firstFree;
    firstFree = page;
    count--;
  }

  /** Moves the page down if it lies above {@code waterline}, and says whether it did. */
  boolean lower(int page, int waterline) {
    int old = poolPages[page];
    if (old < waterline) {
      return false;
    }
    int fresh = pool.take();
    Memory.copy(pool.address(old), pool.address(fresh), PAGE_BYTES);
    entries[page] = pool.address(fresh) | (entries[page] & (PAGE_BYTES - 1));
    poolPages[page] = fresh;
    pool.give(old);
    return true;
  }

  void clear() {
    for (int page = 1; page < limit; page++) {
      if (poolPages[page] >= 0) {
        pool.give(poolPages[page]);
      }
    }
    firstFree = 0;
    count = 0;
    limit = 1;
    resize(INITIAL_PAGES);
  }

  private void resize(int pages) {
    poolPages = Arrays.copyOf(poolPages, pages);
    entries = resized(entries, pages, pool);
  }

  /** A copy whose every entry, even to a thread that holds no lock, is a readable address. */
  static long[] resized(long[] addresses, int length, PagePool pool) {
    long[] copy = Arrays.copyOf(addresses, length);
    Arrays.fill(copy, Math.min(addresses.length, length), length, pool.readableAddress());
    VarHandle.releaseFence();
    return copy;
  }
}
