package dev.mayfly.engine.index;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.Ropes;

/**
 * The layout of a table: a rope of 2^depth segment handles, chosen by the top bits of a position. A
 * segment of lesser depth fills a run of entries.
 *
 * <pre>
 * head:  | depth (1) | buckets in a segment (1) | - | size (4) | deadline tree (4) | deepest (4) |
 * </pre>
 *
 * "Deepest" counts the segments at the table's own depth; with none, the directory can halve.
 */
final class Directory {
  static final int POSITION_BITS = 40;
  static final int MAX_DEPTH = 24;

  private static final int BUCKET_BITS = POSITION_BITS - MAX_DEPTH;
  private static final int DEPTH = 0;
  private static final int BUCKETS = 1;
  private static final int SIZE = 4;
  private static final int TREE = 8;
  private static final int DEEPEST = 12;

  private final Blocks blocks;
  private final Ropes ropes;

  Directory(Blocks blocks, Ropes ropes) {
    this.blocks = blocks;
    this.ropes = ropes;
  }

  /**
   * Where a hash lies in a table. The curve makes one end twice as dense as the other. With an even
   * spread all segments would split at about the same time, and leave the whole table half empty.
   */
  static long position(long hash) {
    int unused = Long.SIZE - POSITION_BITS;
    return (2 * (hash >>> unused) + (Math.unsignedMultiplyHigh(hash, hash) >>> unused)) / 3;
  }

  /** The share of all hashes that lie before a position: the curve, inverted. */
  static double shareBefore(long position) {
    return Math.sqrt(1 + 3 * Math.scalb((double) position, -POSITION_BITS)) - 1;
  }

  static int tag(long hash) {
    return Math.max(1, (int) hash >>> 8 & 0xFF);
  }

  /** The top {@code depth} bits of a position. */
  static int prefix(long position, int depth) {
    return (int) (position >>> (POSITION_BITS - depth));
  }

  static long start(int prefix, int depth) {
    return (long) prefix << (POSITION_BITS - depth);
  }

  /** The number of a position's home bucket in a segment of this depth. It rises with position. */
  static int home(long position, int depth, int buckets) {
    int fraction = (int) (position >>> (MAX_DEPTH - depth)) & ((1 << BUCKET_BITS) - 1);
    return (fraction * buckets) >>> BUCKET_BITS;
  }

  /** The first position after those that share a home bucket with {@code position}. */
  static long nextHome(long position, int depth, int buckets) {
    long fraction = Math.ceilDiv((home(position, depth, buckets) + 1) << BUCKET_BITS, buckets);
    return start(prefix(position, depth), depth) + (fraction << (MAX_DEPTH - depth));
  }

  /** An entry of the directory carries its segment's depth, so that a lookup reads no header. */
  long entry(int table, long position) {
    // The limit keeps a reader that holds no lock inside mapped memory.
    return ropes.getLong(table, prefix(position, Math.min(depth(table), MAX_DEPTH)) * Long.BYTES);
  }

  static int segmentIn(long entry) {
    return (int) entry;
  }

  static int depthIn(long entry) {
    return (int) (entry >>> 32);
  }

  int create(int segment, int buckets, int tree) {
    int table = ropes.create(Long.BYTES);
    setBuckets(table, buckets);
    blocks.putInt(table, TREE, tree);
    countDeepest(table, 1);
    assign(table, 0, 0, segment);
    return table;
  }

  int depth(int table) {
    return blocks.getUnsignedByte(table, DEPTH);
  }

  int buckets(int table) {
    return blocks.getUnsignedByte(table, BUCKETS);
  }

  void setBuckets(int table, int buckets) {
    blocks.putByte(table, BUCKETS, buckets);
  }

  int size(int table) {
    return blocks.getInt(table, SIZE);
  }

  void addToSize(int table, int change) {
    blocks.putInt(table, SIZE, size(table) + change);
  }

  int tree(int table) {
    return blocks.getInt(table, TREE);
  }

  /** Changes the count of deepest segments, and returns it. */
  int countDeepest(int table, int change) {
    int count = blocks.getInt(table, DEEPEST) + change;
    blocks.putInt(table, DEEPEST, count);
    return count;
  }

  /** Points all entries under a prefix at {@code segment}. */
  void assign(int table, int prefix, int depth, int segment) {
    int spread = depth(table) - depth;
    for (int i = prefix << spread; i < (prefix + 1) << spread; i++) {
      ropes.putLong(table, i * Long.BYTES, (long) depth << 32 | segment);
    }
  }

  void deepen(int table) {
    int entries = 1 << depth(table);
    ropes.resize(table, 2 * entries * Long.BYTES);
    for (int i = 2 * entries - 1; i > 0; i--) {
      ropes.putLong(table, i * Long.BYTES, ropes.getLong(table, i / 2 * Long.BYTES));
    }
    blocks.putByte(table, DEPTH, depth(table) + 1);
    blocks.putInt(table, DEEPEST, 0);
  }

  void halve(int table) {
    int depth = depth(table) - 1;
    int deepest = 0;
    for (int i = 0; i < 1 << depth; i++) {
      long entry = ropes.getLong(table, 2 * i * Long.BYTES);
      ropes.putLong(table, i * Long.BYTES, entry);
      deepest += depthIn(entry) == depth ? 1 : 0;
    }
    blocks.putByte(table, DEPTH, depth);
    blocks.putInt(table, DEEPEST, deepest);
    ropes.resize(table, Long.BYTES << depth);
  }

  /** Takes the last segment off a table that is being dismantled; 0 when none is left. */
  int popSegment(int table) {
    int length = ropes.length(table);
    if (length == 0) {
      return 0;
    }
    long entry = ropes.getLong(table, length - Long.BYTES);
    ropes.resize(table, length - (Long.BYTES << (depth(table) - depthIn(entry))));
    return segmentIn(entry);
  }
}
