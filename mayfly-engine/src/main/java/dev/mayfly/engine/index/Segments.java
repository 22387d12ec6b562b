package dev.mayfly.engine.index;

import static dev.mayfly.engine.index.HashIndex.NEVER;

import dev.mayfly.engine.memory.Blocks;

/**
 * The layout of a segment: a block of 1, 3, 7, 15, 31 or 63 buckets, each one cache line.
 *
 * <pre>
 * segment:  | count (2) | - (2) | 7 group bounds (8 each) | buckets |
 * bucket:   | 11 tags (1 each) | overflow (1) | 11 references (4 each) | bound (8) |
 * </pre>
 *
 * A tag is a byte of the hash, or 0 in an empty slot. An entry whose home bucket is full goes to
 * the next with room, and each bucket that it passes counts it as overflow, so a search stops at
 * the first bucket that counts none. A bound is never later than any due time in its bucket, or in
 * its group of nine buckets. It may be earlier: putting a deadline off costs nothing here.
 *
 * <p>A bucket is named by its offset in the segment, and a slot by a long that packs the segment,
 * the bucket and the slot's number. Slot 0 is no slot.
 */
final class Segments {
  static final int SLOTS = 11;
  static final int MAX_BUCKETS = 63;
  static final int GROUP_BUCKETS = 9;

  private static final int COUNT = 0;
  private static final int GROUP_BOUNDS = 4;
  private static final int GROUPS = MAX_BUCKETS / GROUP_BUCKETS;
  private static final int FIRST_BUCKET = GROUP_BOUNDS + GROUPS * Long.BYTES;
  private static final int BUCKET_BYTES = 64;

  private static final int OVERFLOW = SLOTS;
  private static final int REFS = OVERFLOW + 1;
  private static final int BOUND = REFS + SLOTS * Integer.BYTES;

  /** A counter that reaches this stays there until the segment is rebuilt. */
  private static final int MAX_OVERFLOW = 255;

  private static final int ALL_SLOTS = (1 << SLOTS) - 1;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;
  private static final long GATHER_HIGH_BITS = 0x0002040810204081L;

  private final Blocks blocks;

  Segments(Blocks blocks) {
    this.blocks = blocks;
  }

  static int bytesFor(int buckets) {
    return FIRST_BUCKET + buckets * BUCKET_BYTES;
  }

  static int bucket(int number) {
    return FIRST_BUCKET + number * BUCKET_BYTES;
  }

  static int next(int bucket, int buckets) {
    return bucket + BUCKET_BYTES == bytesFor(buckets) ? FIRST_BUCKET : bucket + BUCKET_BYTES;
  }

  static long slot(int segment, int bucket, int number) {
    return (long) segment << 32 | bucket << 4 | number;
  }

  static int segmentOf(long slot) {
    return (int) (slot >>> 32);
  }

  static int bucketOf(long slot) {
    return (int) slot >>> 4;
  }

  static int numberOf(long slot) {
    return (int) slot & 15;
  }

  void reset(int segment, int buckets) {
    blocks.fill(segment, 0, bytesFor(buckets), 0);
    for (int group = 0; group < GROUPS; group++) {
      setGroupBound(segment, group, NEVER);
    }
    for (int number = 0; number < buckets; number++) {
      setBound(segment, bucket(number), NEVER);
    }
  }

  int count(int segment) {
    return blocks.getUnsignedShort(segment, COUNT);
  }

  /** One bit for each slot of the bucket that has {@code tag}. */
  int withTag(int segment, int bucket, int tag) {
    long pattern = tag * EACH_BYTE;
    int first = zeroBytes(blocks.getLong(segment, bucket) ^ pattern);
    int rest = zeroBytes(blocks.getLong(segment, bucket + Long.BYTES) ^ pattern);
    return (first | rest << Long.BYTES) & ALL_SLOTS;
  }

  /** One bit for each slot of the bucket that is in use. */
  int occupied(int segment, int bucket) {
    return withTag(segment, bucket, 0) ^ ALL_SLOTS;
  }

  boolean overflows(int segment, int bucket) {
    return blocks.getUnsignedByte(segment, bucket + OVERFLOW) != 0;
  }

  /** The reference in a slot, or 0 if it is empty. */
  int ref(int segment, int bucket, int number) {
    return blocks.getInt(segment, bucket + REFS + number * Integer.BYTES);
  }

  void setRef(long slot, int ref) {
    blocks.putInt(segmentOf(slot), bucketOf(slot) + REFS + numberOf(slot) * Integer.BYTES, ref);
  }

  /** Puts an entry in the first free slot from {@code home} on. The segment must not be full. */
  long place(int segment, int home, int buckets, int tag, int ref) {
    int bucket = home;
    int free;
    while ((free = withTag(segment, bucket, 0)) == 0) {
      countOverflow(segment, bucket, 1);
      bucket = next(bucket, buckets);
    }
    long slot = slot(segment, bucket, Integer.numberOfTrailingZeros(free));
    blocks.putByte(segment, bucket + numberOf(slot), tag);
    setRef(slot, ref);
    blocks.putShort(segment, COUNT, count(segment) + 1);
    return slot;
  }

  void vacate(long slot, int home, int buckets) {
    int segment = segmentOf(slot);
    for (int bucket = home; bucket != bucketOf(slot); bucket = next(bucket, buckets)) {
      countOverflow(segment, bucket, -1);
    }
    blocks.putByte(segment, bucketOf(slot) + numberOf(slot), 0);
    setRef(slot, 0);
    blocks.putShort(segment, COUNT, count(segment) - 1);
  }

  long bound(int segment, int bucket) {
    return blocks.getLong(segment, bucket + BOUND);
  }

  void setBound(int segment, int bucket, long bound) {
    blocks.putLong(segment, bucket + BOUND, bound);
  }

  long groupBound(int segment, int group) {
    return blocks.getLong(segment, GROUP_BOUNDS + group * Long.BYTES);
  }

  void setGroupBound(int segment, int group, long bound) {
    blocks.putLong(segment, GROUP_BOUNDS + group * Long.BYTES, bound);
  }

  long segmentBound(int segment) {
    long bound = NEVER;
    for (int group = 0; group < GROUPS; group++) {
      bound = Math.min(bound, groupBound(segment, group));
    }
    return bound;
  }

  /** Makes the bounds above a slot cover {@code due}, and says whether its group's changed. */
  boolean lowerBounds(long slot, long due) {
    int segment = segmentOf(slot);
    int bucket = bucketOf(slot);
    if (due >= bound(segment, bucket)) {
      return false;
    }
    setBound(segment, bucket, due);
    int group = (bucket - FIRST_BUCKET) / (BUCKET_BYTES * GROUP_BUCKETS);
    if (due >= groupBound(segment, group)) {
      return false;
    }
    setGroupBound(segment, group, due);
    return true;
  }

  private void countOverflow(int segment, int bucket, int change) {
    int count = blocks.getUnsignedByte(segment, bucket + OVERFLOW);
    if (count != MAX_OVERFLOW) {
      blocks.putByte(segment, bucket + OVERFLOW, count + change);
    }
  }

  /** One bit for each byte of {@code word} that is zero. */
  private static int zeroBytes(long word) {
    long highBits = ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
    return (int) ((highBits * GATHER_HIGH_BITS) >>> 56);
  }
}
