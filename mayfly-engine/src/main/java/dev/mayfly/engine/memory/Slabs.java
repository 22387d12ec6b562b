package dev.mayfly.engine.memory;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Allocates slots of up to 4 KB, named by 32-bit references. Guarded by its shard's lock.
 *
 * <p>Each page holds slots of one size. Pages with room form a list for each size, and the free
 * slots of a page form a list through their first four bytes. An empty page goes straight back to
 * the pool. Holes in other pages are recovered by {@link #compact}, which empties a sparse page
 * into the others and lets the owner of each slot follow it.
 */
public final class Slabs {
  public static final int MAX_BYTES = SizeClasses.MAX_BYTES;

  /** Repoints whatever refers to a slot. The content is already at {@code to}. */
  public interface Mover {
    void moved(int from, int to);
  }

  private static final int STRIDE = 6;
  private static final int SIZE_CLASS = 0;
  private static final int ROOM = 1;
  private static final int FIRST_FREE = 2;
  private static final int UNTOUCHED_OFFSET = 3;
  private static final int PREVIOUS = 4;
  private static final int NEXT = 5;

  private static final int FREE_CHOICE_OF_CLASSES = 4;
  private static final int PAGES_TO_EARN_A_CLASS = 16;
  private static final int PAGES_COMPARED_FOR_SPARSENESS = 8;
  private static final byte POISON = (byte) 0xDB;

  final PageTable table;
  private final int starterBytes;
  private final int[] firstWithRoom = new int[SizeClasses.COUNT];
  private final int[] freeSlots = new int[SizeClasses.COUNT];
  private final int[] pageCounts = new int[SizeClasses.COUNT];
  private final BitSet holes = new BitSet();
  private int[] pages = {};
  private int classesInUse;
  private int lastSizeClass;
  private int lowerCursor;
  private long movedSlots;

  public Slabs(PagePool pool) {
    this(pool, 0);
  }

  /** The first few slots up to {@code starterBytes} share one page, whatever their sizes. */
  Slabs(PagePool pool, int starterBytes) {
    this.table = new PageTable(pool);
    this.starterBytes = starterBytes;
  }

  /** A slot of at least {@code bytes}, with any content. */
  public int allocate(int bytes) {
    int sizeClass = SizeClasses.of(bytes);
    int page = firstWithRoom[sizeClass];
    lastSizeClass = sizeClass;
    return takeSlot(page != 0 ? page : findRoom(sizeClass, bytes));
  }

  public void free(int ref) {
    assert poison(ref);
    int page = PageTable.pageOf(ref);
    int at = page * STRIDE;
    int sizeClass = pages[at + SIZE_CLASS];
    Memory.putInt(table.address(ref), pages[at + FIRST_FREE]);
    pages[at + FIRST_FREE] = ref;
    freeSlots[sizeClass]++;
    int room = ++pages[at + ROOM];
    if (room == 1) {
      link(page, sizeClass);
    } else if (room == SizeClasses.slotsPerPage(sizeClass)) {
      unlink(page, sizeClass);
      dropPage(page, sizeClass, room);
    }
  }

  /**
   * Queues holes that the next allocations will fill, if they are of the last one's size. Eviction
   * and expiry leave a few in each of many pages, which nothing else would foresee. Needs no lock.
   */
  public void prefetchHoles(int allocations, Toucher toucher) {
    int page = firstWithRoom[lastSizeClass];
    for (int left = allocations; left > 0 && page != 0; page = pages[page * STRIDE + NEXT]) {
      int hole = pages[page * STRIDE + FIRST_FREE];
      if (hole != 0) {
        toucher.addSlot(this, hole);
      }
      left -= Math.max(1, pages[page * STRIDE + ROOM]);
    }
  }

  public int slotBytes(int ref) {
    return table.slotBytes(ref);
  }

  /** Whether the slot is as good a home for {@code bytes} as a new one would be. */
  public boolean suits(int ref, int bytes) {
    int slotBytes = table.slotBytes(ref);
    if (bytes > slotBytes) {
      return false;
    }
    int sizeClass = SizeClasses.of(bytes);
    return SizeClasses.bytes(sizeClass) == slotBytes
        || (mustShare(sizeClass) && SizeClasses.bytes(SizeClasses.coarse(bytes)) == slotBytes);
  }

  /** Points {@code view} at the whole slot. */
  public Span open(int ref, Span view) {
    return view.point(table.address(ref), table.slotBytes(ref));
  }

  public int pageCount() {
    return table.count();
  }

  /** How many pages compaction could free. */
  public int recoverablePages() {
    int total = 0;
    for (int sizeClass = 0; sizeClass < SizeClasses.COUNT; sizeClass++) {
      if (freeSlots[sizeClass] != 0) {
        total += freeSlots[sizeClass] / SizeClasses.slotsPerPage(sizeClass);
      }
    }
    return total;
  }

  /** The bytes of all free slots. */
  public long holeBytes() {
    long total = 0;
    for (int sizeClass = 0; sizeClass < SizeClasses.COUNT; sizeClass++) {
      total += (long) freeSlots[sizeClass] * SizeClasses.bytes(sizeClass);
    }
    return total;
  }

  public long movedSlots() {
    return movedSlots;
  }

  /** Frees one page by moving its slots, and says whether any page could be freed. */
  public boolean compact(Mover mover) {
    int best = -1;
    int mostPages = 0;
    for (int sizeClass = 0; sizeClass < SizeClasses.COUNT; sizeClass++) {
      int recoverable = freeSlots[sizeClass] / SizeClasses.slotsPerPage(sizeClass);
      if (recoverable > mostPages) {
        mostPages = recoverable;
        best = sizeClass;
      }
    }
    if (best >= 0) {
      evacuate(sparsePage(best), best, mover);
    }
    return best >= 0;
  }

  /**
   * Moves the next page that lies above {@code waterline}, giving up at the end of a pass. The
   * mover hears of each slot in it, under an unchanged reference.
   */
  public boolean lowerPage(int waterline, Mover mover) {
    while (++lowerCursor < table.limit()) {
      int page = lowerCursor;
      if (table.lower(page, waterline)) {
        int slotBytes = findHoles(page);
        for (int slot = 0; slot * slotBytes < pages[page * STRIDE + UNTOUCHED_OFFSET]; slot++) {
          if (!holes.get(slot)) {
            int ref = PageTable.ref(page, slot * slotBytes);
            mover.moved(ref, ref);
          }
        }
        return true;
      }
    }
    lowerCursor = 0;
    return false;
  }

  /** Frees every slot at once. */
  public void clear() {
    table.clear();
    pages = new int[0];
    classesInUse = 0;
    Arrays.fill(firstWithRoom, 0);
    Arrays.fill(freeSlots, 0);
    Arrays.fill(pageCounts, 0);
  }

  private int takeSlot(int page) {
    int at = page * STRIDE;
    int sizeClass = pages[at + SIZE_CLASS];
    int ref = pages[at + FIRST_FREE];
    if (ref != 0) {
      pages[at + FIRST_FREE] = Memory.getInt(table.address(ref));
    } else {
      ref = PageTable.ref(page, pages[at + UNTOUCHED_OFFSET]);
      pages[at + UNTOUCHED_OFFSET] += SizeClasses.bytes(sizeClass);
    }
    freeSlots[sizeClass]--;
    if (--pages[at + ROOM] == 0) {
      unlink(page, sizeClass);
    }
    return ref;
  }

  /** With a page for each of many sizes, a small heap would be mostly holes. */
  private boolean mustShare(int sizeClass) {
    return pageCounts[sizeClass] == 0
        && classesInUse >= FREE_CHOICE_OF_CLASSES
        && table.count() < classesInUse * PAGES_TO_EARN_A_CLASS;
  }

  private int findRoom(int exactClass, int bytes) {
    int sizeClass = mustShare(exactClass) ? SizeClasses.coarse(bytes) : exactClass;
    int starter = SizeClasses.of(starterBytes);
    boolean starterHasRoom =
        pageCounts[starter] == 0 || (pageCounts[starter] == 1 && firstWithRoom[starter] != 0);
    if (bytes <= starterBytes && pageCounts[exactClass] == 0 && starterHasRoom) {
      sizeClass = starter;
    }
    return firstWithRoom[sizeClass] != 0 ? firstWithRoom[sizeClass] : addPage(sizeClass);
  }

  private int addPage(int sizeClass) {
    int page = table.add(SizeClasses.bytes(sizeClass));
    int at = page * STRIDE;
    if (at >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * at);
    }
    pages[at + SIZE_CLASS] = sizeClass;
    pages[at + ROOM] = SizeClasses.slotsPerPage(sizeClass);
    pages[at + FIRST_FREE] = 0;
    pages[at + UNTOUCHED_OFFSET] = 0;
    freeSlots[sizeClass] += pages[at + ROOM];
    classesInUse += pageCounts[sizeClass]++ == 0 ? 1 : 0;
    link(page, sizeClass);
    return page;
  }

  private void dropPage(int page, int sizeClass, int room) {
    freeSlots[sizeClass] -= room;
    classesInUse -= --pageCounts[sizeClass] == 0 ? 1 : 0;
    table.remove(page);
  }

  private int sparsePage(int sizeClass) {
    int best = firstWithRoom[sizeClass];
    int page = best;
    for (int i = 0; i < PAGES_COMPARED_FOR_SPARSENESS && page != 0; i++) {
      best = pages[page * STRIDE + ROOM] > pages[best * STRIDE + ROOM] ? page : best;
      page = pages[page * STRIDE + NEXT];
    }
    return best;
  }

  private void evacuate(int page, int sizeClass, Mover mover) {
    unlink(page, sizeClass);
    int slotBytes = findHoles(page);
    for (int slot = 0; slot * slotBytes < pages[page * STRIDE + UNTOUCHED_OFFSET]; slot++) {
      if (!holes.get(slot)) {
        int from = PageTable.ref(page, slot * slotBytes);
        int to = takeSlot(firstWithRoom[sizeClass]);
        Memory.copy(table.address(from), table.address(to), slotBytes);
        mover.moved(from, to);
        assert poison(from);
        movedSlots++;
      }
    }
    dropPage(page, sizeClass, pages[page * STRIDE + ROOM]);
  }

  /** Marks the page's free slots in {@link #holes}, and returns its slot size. */
  private int findHoles(int page) {
    int first = PageTable.ref(page, 0);
    int slotBytes = table.slotBytes(first);
    holes.clear();
    for (int ref = pages[page * STRIDE + FIRST_FREE];
        ref != 0;
        ref = Memory.getInt(table.address(ref))) {
      holes.set((ref - first) * 8 / slotBytes);
    }
    return slotBytes;
  }

  private void link(int page, int sizeClass) {
    int next = firstWithRoom[sizeClass];
    pages[page * STRIDE + PREVIOUS] = 0;
    pages[page * STRIDE + NEXT] = next;
    pages[next * STRIDE + PREVIOUS] = page;
    firstWithRoom[sizeClass] = page;
  }

  private void unlink(int page, int sizeClass) {
    int previous = pages[page * STRIDE + PREVIOUS];
    int next = pages[page * STRIDE + NEXT];
    pages[next * STRIDE + PREVIOUS] = previous;
    if (previous == 0) {
      firstWithRoom[sizeClass] = next;
    } else {
      pages[previous * STRIDE + NEXT] = next;
    }
  }

  /** With assertions on, a use after free reads garbage instead of passing by luck. */
  private boolean poison(int ref) {
    Memory.fill(table.address(ref), table.slotBytes(ref), POISON);
    return true;
  }
}
