package dev.mayfly.engine.memory;

import dev.mayfly.engine.bytes.Slice;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Byte arrays of up to about 2 GB, made of blocks. Growing one copies at most one chunk, and
 * freeing one fragments nothing. A rope is named by the handle of its root block.
 *
 * <pre>
 * root:    | owner's head (16) | length (4) | up to 512 chunks | up to 506 branches |
 * branch:  | 1,022 chunks |
 * chunk:   | 4,088 bytes; the last one as few as it needs |
 * </pre>
 *
 * A number at an offset that is a multiple of its size never straddles two chunks.
 */
public final class Ropes {
  /** The first bytes of the root block are the owner's, and start as zeros. */
  public static final int HEAD_BYTES = 16;

  public static final int CHUNK_BYTES = Blocks.MAX_BYTES & ~7;

  private static final int LENGTH = HEAD_BYTES;
  private static final int CHILDREN = LENGTH + Integer.BYTES;
  private static final int DIRECT_CHUNKS = 512;
  private static final int PREFETCHED_CHUNKS = 8;
  private static final int BRANCH_CHUNKS = CHUNK_BYTES / Integer.BYTES;
  private static final int MAX_BRANCHES =
      (Blocks.MAX_BYTES - CHILDREN) / Integer.BYTES - DIRECT_CHUNKS;

  public static final int MAX_BYTES = (DIRECT_CHUNKS + MAX_BRANCHES * BRANCH_CHUNKS) * CHUNK_BYTES;

  private final Blocks blocks;

  public Ropes(Blocks blocks) {
    this.blocks = blocks;
  }

  /** A rope of {@code length} bytes, with any content. */
  public int create(int length) {
    blocks.require(length);
    int rope = blocks.allocate(rootBytes(chunksFor(length)));
    blocks.fill(rope, 0, CHILDREN, 0);
    setLength(rope, length);
    return rope;
  }

  public int create(Slice content) {
    int rope = create(content.length());
    write(rope, 0, content.array(), content.offset(), content.length());
    return rope;
  }

  /** A copy, head included, of a rope of {@code source}, which may be another shard's. */
  public int copyOf(Ropes source, int original) {
    int length = source.length(original);
    int rope = create(length);
    Memory.copy(
        source.blocks.at(original, 0, HEAD_BYTES), blocks.at(rope, 0, HEAD_BYTES), HEAD_BYTES);
    for (int offset = 0; offset < length; offset += CHUNK_BYTES) {
      int count = run(offset, length);
      Memory.copy(source.at(original, offset, count), at(rope, offset, count), count);
    }
    return rope;
  }

  public int length(int rope) {
    return blocks.getInt(rope, LENGTH);
  }

  /** Bytes that are added have any content. */
  public void resize(int rope, int length) {
    if (length > length(rope)) {
      blocks.require(length - length(rope));
    }
    setLength(rope, length);
  }

  private void setLength(int rope, int length) {
    Objects.checkIndex(length, MAX_BYTES + 1);
    int had = chunksFor(length(rope));
    int wanted = chunksFor(length);
    for (int chunk = had - 1; chunk >= wanted; chunk--) {
      dropChunk(rope, chunk);
    }
    if (had != wanted) {
      blocks.resize(rope, rootBytes(wanted));
    }
    int lastKept = Math.min(had, wanted) - 1;
    if (lastKept >= 0) {
      blocks.resize(chunk(rope, lastKept), run(lastKept * CHUNK_BYTES, length));
    }
    for (int chunk = had; chunk < wanted; chunk++) {
      addChunk(rope, chunk, run(chunk * CHUNK_BYTES, length));
    }
    blocks.putInt(rope, LENGTH, length);
  }

  public void free(int rope) {
    freeSome(rope, Integer.MAX_VALUE);
  }

  /** Frees up to {@code maxChunks} from the end, and says whether the whole rope is gone. */
  public boolean freeSome(int rope, int maxChunks) {
    int left = chunksFor(length(rope));
    if (left > maxChunks) {
      resize(rope, (left - maxChunks) * CHUNK_BYTES);
      return false;
    }
    while (left > 0) {
      dropChunk(rope, --left);
    }
    blocks.free(rope);
    return true;
  }

  /** The memory that the rope takes. */
  public long footprint(int rope) {
    int chunks = chunksFor(length(rope));
    long last = chunks == 0 ? 0 : blocks.footprint(chunk(rope, chunks - 1)) - Slabs.MAX_BYTES;
    return blocks.footprint(rope) + (long) (chunks + branchesFor(chunks)) * Slabs.MAX_BYTES + last;
  }

  public int getUnsignedByte(int rope, int offset) {
    return Memory.getByte(at(rope, offset, Byte.BYTES)) & 0xFF;
  }

  public int getInt(int rope, int offset) {
    return Memory.getInt(at(rope, offset, Integer.BYTES));
  }

  public long getLong(int rope, int offset) {
    return Memory.getLong(at(rope, offset, Long.BYTES));
  }

  public void putByte(int rope, int offset, int value) {
    Memory.putByte(at(rope, offset, Byte.BYTES), (byte) value);
  }

  public void putInt(int rope, int offset, int value) {
    Memory.putInt(at(rope, offset, Integer.BYTES), value);
  }

  public void putLong(int rope, int offset, long value) {
    Memory.putLong(at(rope, offset, Long.BYTES), value);
  }

  public void read(int rope, int offset, byte[] target, int targetOffset, int count) {
    int end = end(rope, offset, count);
    for (int at = offset; at < end; at += run(at, end)) {
      Memory.read(at(rope, at, run(at, end)), target, targetOffset + at - offset, run(at, end));
    }
  }

  public void read(int rope, int offset, MemorySegment target, int targetOffset, int count) {
    int end = end(rope, offset, count);
    for (int at = offset; at < end; at += run(at, end)) {
      Memory.read(at(rope, at, run(at, end)), target, targetOffset + at - offset, run(at, end));
    }
  }

  /** Queues the starts of a rope's first few chunks. Needs no lock. */
  public void prefetch(int rope, Toucher toucher) {
    for (int chunk = Math.min(chunksFor(length(rope)), PREFETCHED_CHUNKS); --chunk >= 0; ) {
      toucher.addBlock(blocks, chunk(rope, chunk), 0);
    }
  }

  public void write(int rope, int offset, byte[] source, int sourceOffset, int count) {
    int end = end(rope, offset, count);
    for (int at = offset; at < end; at += run(at, end)) {
      Memory.write(at(rope, at, run(at, end)), source, sourceOffset + at - offset, run(at, end));
    }
  }

  public long countBits(int rope, int offset, int count) {
    int end = end(rope, offset, count);
    long bits = 0;
    for (int at = offset; at < end; at += run(at, end)) {
      bits += Memory.countBits(at(rope, at, run(at, end)), run(at, end));
    }
    return bits;
  }

  public void fill(int rope, int offset, int count, int value) {
    int end = end(rope, offset, count);
    for (int at = offset; at < end; at += run(at, end)) {
      Memory.fill(at(rope, at, run(at, end)), run(at, end), (byte) value);
    }
  }

  private int end(int rope, int offset, int count) {
    return Objects.checkFromIndexSize(offset, count, length(rope)) + count;
  }

  /** How many of the bytes from {@code offset} to {@code end} lie in one chunk. */
  private static int run(int offset, int end) {
    return Math.min(end - offset, CHUNK_BYTES - offset % CHUNK_BYTES);
  }

  private long at(int rope, int offset, int count) {
    int chunk = offset / CHUNK_BYTES;
    return blocks.at(chunk(rope, chunk), offset - chunk * CHUNK_BYTES, count);
  }

  private int chunk(int rope, int chunk) {
    return chunk < DIRECT_CHUNKS
        ? blocks.getInt(rope, CHILDREN + chunk * Integer.BYTES)
        : blocks.getInt(blocks.getInt(rope, branchOffset(chunk)), offsetInBranch(chunk));
  }

  private void addChunk(int rope, int chunk, int bytes) {
    if (chunk < DIRECT_CHUNKS) {
      blocks.putInt(rope, CHILDREN + chunk * Integer.BYTES, blocks.allocate(bytes));
      return;
    }
    if (offsetInBranch(chunk) == 0) {
      blocks.putInt(rope, branchOffset(chunk), blocks.allocate(CHUNK_BYTES));
    }
    blocks.putInt(
        blocks.getInt(rope, branchOffset(chunk)), offsetInBranch(chunk), blocks.allocate(bytes));
  }

  private void dropChunk(int rope, int chunk) {
    blocks.free(chunk(rope, chunk));
    if (chunk >= DIRECT_CHUNKS && offsetInBranch(chunk) == 0) {
      blocks.free(blocks.getInt(rope, branchOffset(chunk)));
    }
  }

  private static int branchOffset(int chunk) {
    return CHILDREN + (DIRECT_CHUNKS + (chunk - DIRECT_CHUNKS) / BRANCH_CHUNKS) * Integer.BYTES;
  }

  private static int offsetInBranch(int chunk) {
    return (chunk - DIRECT_CHUNKS) % BRANCH_CHUNKS * Integer.BYTES;
  }

  private static int chunksFor(int length) {
    return Math.ceilDiv(length, CHUNK_BYTES);
  }

  private static int branchesFor(int chunks) {
    return Math.ceilDiv(Math.max(0, chunks - DIRECT_CHUNKS), BRANCH_CHUNKS);
  }

  private static int rootBytes(int chunks) {
    return CHILDREN + (Math.min(chunks, DIRECT_CHUNKS) + branchesFor(chunks)) * Integer.BYTES;
  }
}
