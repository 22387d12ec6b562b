package dev.mayfly.engine.zset;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.engine.memory.RopeView;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.memory.Toucher;
import org.jspecify.annotations.Nullable;

/**
 * The layout of up to 4 KB of entries in order, and a reusable view of them. A packed set is one
 * run, and so is each leaf of a large one. Making room for a run to grow is the caller's job.
 *
 * <pre>
 * run:   | count (2) | length (2) | marks (1 each) | ends (2 each) | cells |
 * end:   | long member (1 bit) | score width (2 bits) | where the cell ends (12 bits) |
 * cell:  | member, or a long member's hash (8) and rope (4) | score (2, 4, 6 or 8) |
 * </pre>
 *
 * A mark is a byte by which the owner finds an entry, eight at a time. A whole score takes as few
 * bytes as it needs, and lies last, so that one load and one shift read it whatever its width.
 */
final class Run {
  static final int EMPTY_BYTES = 4;
  static final int MAX_INLINE_MEMBER = 512;

  private static final int COUNT = 0;
  private static final int LENGTH = 2;
  private static final int MARKS = EMPTY_BYTES;
  private static final int MARK_AND_END_BYTES = 3;
  private static final int END_MASK = 0xFFF;
  private static final int WIDTH_SHIFT = 12;
  private static final int LONG_MEMBER = 1 << 14;
  private static final int ROPE = Long.BYTES;
  private static final int LONG_MEMBER_BYTES = ROPE + Integer.BYTES;
  private static final int ENDS_PER_WORD = Long.BYTES / Short.BYTES;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long EACH_SHORT = 0x0001000100010001L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private final Span span = new Span();
  private final Span cellMember = new Span();
  private final RopeView longMember = new RopeView();
  private final Slice memberCopy = new Slice();
  private @Nullable Ropes ropes;
  private int count;

  /** What a run grows by to take an entry. */
  static int bytesFor(Slice member, double score) {
    return bytesFor(member.length(), score);
  }

  static int bytesFor(int memberLength, double score) {
    int memberBytes = memberLength > MAX_INLINE_MEMBER ? LONG_MEMBER_BYTES : memberLength;
    return MARK_AND_END_BYTES + memberBytes + widthOf(score);
  }

  static boolean isLong(Slice member) {
    return member.length() > MAX_INLINE_MEMBER;
  }

  static void format(Span whole, int offset) {
    whole.putShort(offset + COUNT, 0);
    whole.putShort(offset + LENGTH, EMPTY_BYTES);
  }

  /** The length of a run at {@code offset} in a block. Needs no lock. */
  static int likelyLength(Blocks blocks, int block, int offset) {
    return blocks.getUnsignedShort(block, offset + LENGTH);
  }

  /** Queues the cell with a mark in a run at {@code offset} in a block. Needs no lock. */
  static void prefetchCell(Blocks blocks, int block, int offset, int mark, Toucher toucher) {
    int count = blocks.getUnsignedByte(block, offset + COUNT);
    for (int position = 0; position < count; position += Long.BYTES) {
      long hits = bytesEqualTo(mark, blocks.getLong(block, offset + MARKS + position));
      if (hits != 0) {
        int found = position + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
        int ends = blocks.getInt(block, offset + MARKS + count + (found - 1) * Short.BYTES);
        int cells = offset + MARKS + count * MARK_AND_END_BYTES;
        int start = found == 0 ? 0 : ends & END_MASK;
        int last = cells + ((ends >>> Short.SIZE) & END_MASK) - 1;
        toucher.addBlock(blocks, block, Math.min(cells + start, Blocks.MAX_BYTES - 1));
        toucher.addBlock(blocks, block, Math.min(last, Blocks.MAX_BYTES - 1));
        return;
      }
    }
  }

  /** Views the run that starts at {@code offset} and may grow to the end of {@code whole}. */
  Run open(Span whole, int offset, Ropes ropes) {
    this.ropes = ropes;
    this.count = span.select(whole, offset, whole.length() - offset).getUnsignedShort(COUNT);
    return this;
  }

  int count() {
    return count;
  }

  /** The length that the run may grow to. */
  int capacity() {
    return span.length();
  }

  int length() {
    return span.getUnsignedShort(LENGTH);
  }

  /** What {@code entries} from {@code position} on add to the length. */
  int bytesOf(int position, int entries) {
    return entries * MARK_AND_END_BYTES + start(position + entries) - start(position);
  }

  int mark(int position) {
    return span.getUnsignedByte(MARKS + position);
  }

  void setMark(int position, int mark) {
    span.putByte(MARKS + position, mark);
  }

  /** The first position from {@code from} on that has {@code mark}, or -1. */
  int findMark(int mark, int from) {
    long wanted = -1L << ((MARKS + from) % Long.BYTES * Byte.SIZE);
    for (int at = (MARKS + from) & -Long.BYTES; at < MARKS + count; at += Long.BYTES) {
      long hits = bytesEqualTo(mark, span.getLong(at)) & wanted;
      if (hits != 0) {
        int position = at + Long.numberOfTrailingZeros(hits) / Byte.SIZE - MARKS;
        return position < count ? position : -1;
      }
      wanted = -1L;
    }
    return -1;
  }

  double score(int position) {
    return scoreEndingAt(end(position));
  }

  /** A view that the next call reuses. */
  Bytes member(int position) {
    return selectMember(position) ? rope() : cellMember;
  }

  long hash(int position) {
    return selectMember(position) ? cellMember.getLong(0) : memberCopy.load(cellMember).hash();
  }

  boolean holds(int position, Slice member) {
    if (selectMember(position)) {
      return cellMember.getLong(0) == member.hash() && rope().compare(member) == 0;
    }
    return cellMember.length() == member.length() && cellMember.matches(0, member);
  }

  int compareMember(int position, Slice member) {
    return selectMember(position)
        ? rope().compare(member)
        : cellMember.compare(0, cellMember.length(), member);
  }

  int countBefore(Bound bound) {
    int low = countBelow(bound.score());
    for (int middle = low, high = count; low < high; middle = (low + high) >>> 1) {
      if (bound.follows(this, middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void insert(int position, int mark, Slice member, double score) {
    int rope = ropeFor(member); // first, since it may fail
    int start = openGap(position, 1, bytesFor(member, score) - MARK_AND_END_BYTES);
    write(position, start, mark, member, rope, score);
  }

  /**
   * Fills the empty run with entries of a sorted batch, which grow it by {@code bytes}. Their marks
   * are their positions. If memory runs out, the run stays empty.
   */
  void fill(Batch batch, int from, int entries, int bytes) {
    setHeader(entries, EMPTY_BYTES + bytes);
    int position = 0;
    try {
      for (int start = 0; position < entries; position++) {
        Slice member = batch.member(from + position);
        start =
            write(position, start, position, member, ropeFor(member), batch.score(from + position));
      }
    } catch (MemoryExhaustedException exhausted) {
      freeLongMembers(0, position);
      setHeader(0, EMPTY_BYTES);
      throw exhausted;
    }
  }

  /** Gives an entry another score in place, if that clearly keeps the order, and says so. */
  boolean tryRescore(int position, double score) {
    int end = end(position);
    boolean rises = score > scoreEndingAt(end);
    int neighbour = rises ? position + 1 : position - 1;
    if (neighbour < 0 || neighbour == count || widthOf(score) != widthIn(end)) {
      return false;
    }
    double limit = score(neighbour);
    if (rises ? score >= limit : score <= limit) {
      return false;
    }
    writeScore(end, score);
    return true;
  }

  /** Takes entries, with their long members, out of {@code source}. They need new marks. */
  void take(int position, Run source, int from, int entries) {
    int sourceStart = source.start(from);
    int cellBytes = source.start(from + entries) - sourceStart;
    int start = openGap(position, entries, cellBytes);
    span.write(endOffset(position), source.span, source.endOffset(from), entries * Short.BYTES);
    shiftEnds(position, position + entries, start - sourceStart);
    span.write(cells() + start, source.span, source.cells() + sourceStart, cellBytes);
    source.closeGap(from, entries);
  }

  void remove(int position, int entries) {
    freeLongMembers(position, entries);
    closeGap(position, entries);
  }

  private void freeLongMembers(int position, int entries) {
    for (int i = position; i < position + entries; i++) {
      if ((end(i) & LONG_MEMBER) != 0) {
        selectMember(i);
        requireNonNull(ropes).free(cellMember.getInt(ROPE));
      }
    }
  }

  /** Stores a long member outside the run; a short one gets 0. */
  private int ropeFor(Slice member) {
    return isLong(member) ? requireNonNull(ropes).create(member) : 0;
  }

  /** The steps depend on the count alone, so the processor has no outcome to guess wrong. */
  private int countBelow(double score) {
    if (count == 0 || score(count - 1) < score) {
      return count; // results and timelines grow at their end
    }
    int low = 0;
    for (int left = count - 1, half; left > 0; left = half) {
      half = left >>> 1;
      int raised = low + left - half;
      low = score(low + half) < score ? raised : low;
    }
    return low;
  }

  /** Writes an entry for which there is a gap, and returns where the next cell starts. */
  private int write(int position, int start, int mark, Slice member, int rope, double score) {
    int width = widthOf(score);
    int next = start + (rope == 0 ? member.length() : LONG_MEMBER_BYTES) + width;
    int end = (width / Short.BYTES - 1) << WIDTH_SHIFT | (rope == 0 ? 0 : LONG_MEMBER) | next;
    setMark(position, mark);
    setEnd(position, end);
    writeScore(end, score);
    int cell = cells() + start;
    if (rope == 0) {
      span.write(cell, member);
    } else {
      span.putLong(cell, member.hash());
      span.putInt(cell + ROPE, rope);
    }
    return next;
  }

  /** Returns where the gap starts among the cells. */
  private int openGap(int position, int entries, int cellBytes) {
    shiftEnds(position, count, cellBytes);
    int start = start(position);
    int cell = cells() + start;
    int end = endOffset(position);
    int length = length();
    int growth = entries * MARK_AND_END_BYTES + cellBytes;
    move(cell, length, growth);
    move(end, cell, entries * MARK_AND_END_BYTES);
    move(MARKS + position, end, entries);
    setHeader(count + entries, length + growth);
    return start;
  }

  private void closeGap(int position, int entries) {
    int cell = cells() + start(position);
    int nextCell = cells() + start(position + entries);
    int length = length();
    int loss = entries * MARK_AND_END_BYTES + nextCell - cell;
    shiftEnds(position + entries, count, cell - nextCell);
    move(MARKS + position + entries, endOffset(position), -entries);
    move(endOffset(position + entries), cell, -entries * MARK_AND_END_BYTES);
    move(nextCell, length, -loss);
    setHeader(count - entries, length - loss);
  }

  private void move(int from, int to, int distance) {
    if (to > from) {
      span.write(from + distance, span, from, to - from);
    }
  }

  /** Adds to four ends at a time. What else a word covers gains nothing. */
  private void shiftEnds(int from, int to, int distance) {
    for (int left = to - from, at = endOffset(to); left > 0; left -= ENDS_PER_WORD) {
      at -= Long.BYTES;
      int word = Math.max(at, 0);
      long ones = EACH_SHORT << (Math.max(0, ENDS_PER_WORD - left) * Short.SIZE);
      span.putLong(word, span.getLong(word) + distance * (ones >>> ((word - at) * Byte.SIZE)));
    }
  }

  private void setHeader(int count, int length) {
    this.count = count;
    span.putInt(COUNT, count | length << Short.SIZE);
  }

  private double scoreEndingAt(int end) {
    long word = span.getLong(cells() + (end & END_MASK) - Long.BYTES);
    int width = widthIn(end);
    return width == Double.BYTES
        ? Double.longBitsToDouble(word)
        : (double) (word >> (Long.SIZE - width * Byte.SIZE));
  }

  private void writeScore(int end, double score) {
    int bits = widthIn(end) * Byte.SIZE;
    int at = cells() + (end & END_MASK) - Long.BYTES;
    span.putLong(
        at,
        bits == Double.SIZE
            ? Double.doubleToRawLongBits(score)
            : (long) score << (Long.SIZE - bits) | (span.getLong(at) & -1L >>> bits));
  }

  /** The high bit of each byte of {@code word} that is {@code mark}. */
  private static long bytesEqualTo(int mark, long word) {
    long differences = word ^ (mark * EACH_BYTE);
    return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
  }

  private static int widthOf(double score) {
    long whole = (long) score;
    int bitsAfterSign = Long.SIZE - Long.numberOfLeadingZeros(whole ^ (whole >> (Long.SIZE - 1)));
    return (double) whole == score ? (bitsAfterSign / Short.SIZE + 1) * Short.BYTES : Double.BYTES;
  }

  private static int widthIn(int end) {
    return ((end >> WIDTH_SHIFT & 3) + 1) * Short.BYTES;
  }

  /** Points {@link #cellMember} at what a cell has before its score, and says if it is long. */
  private boolean selectMember(int position) {
    int ends = span.getInt(endOffset(position - 1));
    int start = position == 0 ? 0 : ends & END_MASK;
    int end = ends >>> Short.SIZE;
    cellMember.select(span, cells() + start, (end & END_MASK) - widthIn(end) - start);
    return (end & LONG_MEMBER) != 0;
  }

  /** The long member that has been selected. */
  private RopeView rope() {
    return longMember.open(requireNonNull(ropes), cellMember.getInt(ROPE));
  }

  private int start(int position) {
    return end(position - 1) & (position == 0 ? 0 : END_MASK);
  }

  private int end(int position) {
    return span.getUnsignedShort(endOffset(position));
  }

  private void setEnd(int position, int end) {
    span.putShort(endOffset(position), end);
  }

  private int endOffset(int position) {
    return MARKS + count + position * Short.BYTES;
  }

  private int cells() {
    return MARKS + count * MARK_AND_END_BYTES;
  }
}
