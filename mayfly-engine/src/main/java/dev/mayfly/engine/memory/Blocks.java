package dev.mayfly.engine.memory;

import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Blocks of up to 4,092 bytes, named by handles that survive resizing and compaction. They are the
 * nodes of every linked structure, which therefore needs no code to be moved. Guarded by the
 * shard's lock. Handle 0 is no block.
 *
 * <pre>
 * slot:  | handle (4) | content |
 * </pre>
 *
 * A block whose size with its handle is a power of two starts on that boundary. Offsets are checked
 * when assertions are on; a {@link Span} always checks them.
 */
public final class Blocks {
  public static final int OVERHEAD_BYTES = Integer.BYTES;
  public static final int MAX_BYTES = Slabs.MAX_BYTES - OVERHEAD_BYTES;

  private static final int ADDRESS_BITS = 52;
  private static final int INITIAL_HANDLES = 16;

  /** A database needs a few small blocks of several sizes, which should not take a page each. */
  private static final int STARTER_BYTES = 1024;

  /** The root, the last chunk and the full chunks of a rope may each start a page. */
  private static final long PAGES_FOR_ODD_SIZES = 3;

  private final PagePool pool;
  private final Slabs slabs;
  private final Slabs.Mover mover = this::moved;

  /** Each block's address, with its capacity in the top bits: one cache miss gives both. */
  private long[] places = {};

  /** The slot of each block; for a free handle, the next free one. */
  private int[] refs = {};

  private int firstFree;
  private int limit;
  private long allocatedBytes;
  private int moves;

  public Blocks(PagePool pool) {
    this.pool = pool;
    this.slabs = new Slabs(pool, STARTER_BYTES);
    clear();
  }

  /** A block of at least {@code bytes}, with any content. */
  public int allocate(int bytes) {
    if (firstFree == 0 && limit == refs.length) {
      resizeTables(2 * limit);
    }
    int ref = takeSlot(bytes);
    int handle = firstFree;
    if (handle == 0) {
      handle = limit++;
    } else {
      firstFree = refs[handle];
    }
    Memory.putInt(slabs.table.address(ref), handle);
    settle(handle, ref);
    return handle;
  }

  /** Keeps the content that fits. Spans on the block must be opened again. */
  public void resize(int handle, int bytes) {
    int old = refs[handle];
    if (!slabs.suits(old, bytes + OVERHEAD_BYTES)) {
      int ref = takeSlot(bytes);
      int kept = Math.min(bytes + OVERHEAD_BYTES, slabs.slotBytes(old));
      Memory.copy(slabs.table.address(old), slabs.table.address(ref), kept);
      freeSlot(old);
      settle(handle, ref);
    }
  }

  public void free(int handle) {
    assert isLive(handle);
    freeSlot(refs[handle]);
    refs[handle] = firstFree;
    firstFree = handle;
  }

  /** The bytes that the block can hold, which may be more than were asked for. */
  public int capacity(int handle) {
    return (int) (places[handle] >>> ADDRESS_BITS);
  }

  /** The memory that the block takes. */
  public int footprint(int handle) {
    return slabs.slotBytes(refs[handle]);
  }

  /** The memory of all blocks. Its change across an operation is what that operation took. */
  public long allocatedBytes() {
    return allocatedBytes;
  }

  /** Points {@code view} at the block's whole capacity. */
  public Span open(int handle, Span view) {
    assert isLive(handle);
    return view.point(address(handle), capacity(handle));
  }

  public int getUnsignedByte(int handle, int offset) {
    return Memory.getByte(at(handle, offset, Byte.BYTES)) & 0xFF;
  }

  public int getUnsignedShort(int handle, int offset) {
    return Memory.getShort(at(handle, offset, Short.BYTES)) & 0xFFFF;
  }

  public int getInt(int handle, int offset) {
    return Memory.getInt(at(handle, offset, Integer.BYTES));
  }

  public long getLong(int handle, int offset) {
    return Memory.getLong(at(handle, offset, Long.BYTES));
  }

  public void putByte(int handle, int offset, int value) {
    Memory.putByte(at(handle, offset, Byte.BYTES), (byte) value);
  }

  public void putShort(int handle, int offset, int value) {
    Memory.putShort(at(handle, offset, Short.BYTES), (short) value);
  }

  public void putInt(int handle, int offset, int value) {
    Memory.putInt(at(handle, offset, Integer.BYTES), value);
  }

  public void putLong(int handle, int offset, long value) {
    Memory.putLong(at(handle, offset, Long.BYTES), value);
  }

  public void fill(int handle, int offset, int count, int value) {
    Memory.fill(at(handle, offset, count), count, (byte) value);
  }

  /** Copies between two blocks, or within one. */
  public void copy(int from, int fromOffset, int to, int toOffset, int count) {
    Memory.copy(at(from, fromOffset, count), at(to, toOffset, count), count);
  }

  /** Changes after compaction has moved a block, which may mislead a reader that holds no lock. */
  public int moves() {
    return moves;
  }

  /** The allocator underneath, for its figures. */
  public Slabs slabs() {
    return slabs;
  }

  /** See {@link Slabs#compact}. */
  public boolean compact() {
    return slabs.compact(mover);
  }

  /** See {@link Slabs#lowerPage}. */
  public boolean lowerPage(int waterline) {
    return slabs.lowerPage(waterline, mover);
  }

  /** Frees every block at once. */
  public void clear() {
    slabs.clear();
    firstFree = 0;
    limit = 1;
    allocatedBytes = 0;
    resizeTables(INITIAL_HANDLES);
  }

  /** Throws now if so many bytes of blocks could not be had, rather than after some of them. */
  void require(long bytes) {
    long pageBytes = bytes + bytes / 64 + PAGES_FOR_ODD_SIZES * PagePool.PAGE_BYTES;
    if (!pool.canGive(pageBytes)) {
      throw new MemoryExhaustedException("The system has no more memory");
    }
  }

  long at(int handle, int offset, int count) {
    assert isLive(handle) && offset >= 0 && count >= 0 && offset + count <= capacity(handle)
        : "bytes " + offset + "+" + count + " of block " + handle;
    return address(handle) + offset;
  }

  private boolean isLive(int handle) {
    return handle > 0
        && handle < limit
        && Memory.getInt(address(handle) - OVERHEAD_BYTES) == handle;
  }

  private int takeSlot(int bytes) {
    int ref = slabs.allocate(bytes + OVERHEAD_BYTES);
    allocatedBytes += slabs.slotBytes(ref);
    return ref;
  }

  private void freeSlot(int ref) {
    allocatedBytes -= slabs.slotBytes(ref);
    slabs.free(ref);
  }

  private void moved(int unused, int to) {
    settle(Memory.getInt(slabs.table.address(to)), to);
    VarHandle.releaseFence();
    moves++;
  }

  private void settle(int handle, int ref) {
    refs[handle] = ref;
    long capacity = (long) slabs.slotBytes(ref) - OVERHEAD_BYTES;
    places[handle] = capacity << ADDRESS_BITS | (slabs.table.address(ref) + OVERHEAD_BYTES);
  }

  private long address(int handle) {
    return places[handle] & ((1L << ADDRESS_BITS) - 1);
  }

  private void resizeTables(int handles) {
    refs = Arrays.copyOf(refs, handles);
    places = PageTable.resized(places, handles, pool);
  }
}
