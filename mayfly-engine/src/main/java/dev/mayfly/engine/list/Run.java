package dev.mayfly.engine.list;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.RopeView;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.memory.Span;

/**
 * The layout of consecutive list elements, and a reusable view of it. A packed list is one run, and
 * so is each node of a large one. There may be room on both sides, so that neither a push nor a pop
 * moves anything.
 *
 * <pre>
 * run:      | count (2) | start (2) | end (2) | ropes (2) | room | elements | room |
 *
 * element:  | 0 + length | bytes | 0 + length |                 below 128 bytes
 *           | 1 + high | low | bytes | low | 1 + high |         up to 1,000 bytes
 *           | 0xFF | rope (4) | 0xFF |
 * </pre>
 *
 * An element is named by its offset, and can be stepped over from either side.
 */
final class Run {
  static final int HEADER_BYTES = 8;

  /** Either half of a full node has room for one more element of this length. */
  static final int MAX_INLINE_BYTES = 1000;

  // Where each field of the header lies, in bits.
  private static final int COUNT = 0;
  private static final int START = 16;
  private static final int END = 32;
  private static final int ROPES = 48;

  private static final int LONG_FORM = 0x80;
  private static final int ROPE_FORM = 0xFF;
  private static final int ROPE_FORM_BYTES = Integer.BYTES + 2;

  private final Span span = new Span();
  private final Span inline = new Span();
  private final RopeView rope = new RopeView();

  /** A copy of the header, which every step consults. */
  private long header;

  /** What {@code element} takes in a run. */
  static int bytesFor(Slice element) {
    int length = element.length();
    return length < LONG_FORM
        ? length + 2
        : length <= MAX_INLINE_BYTES ? length + 4 : ROPE_FORM_BYTES;
  }

  Run over(Span bytes) {
    header = span.select(bytes, 0, bytes.length()).getLong(0);
    return this;
  }

  Run over(Blocks blocks, int node) {
    header = blocks.open(node, span).getLong(0);
    return this;
  }

  int capacity() {
    return span.length();
  }

  /** Becomes empty, with all its room on one side. */
  void clear(End room) {
    int edge = room == End.LEFT ? span.length() : HEADER_BYTES;
    header = 0;
    set(START, edge);
    set(END, edge);
  }

  int count() {
    return get(COUNT);
  }

  int start() {
    return get(START);
  }

  int end() {
    return get(END);
  }

  /** The least capacity that holds this run. */
  int usedBytes() {
    return HEADER_BYTES + end() - start();
  }

  int room(End side) {
    return side == End.LEFT ? start() - HEADER_BYTES : span.length() - end();
  }

  boolean hasRopes() {
    return get(ROPES) != 0;
  }

  int next(int offset) {
    return offset + stride(offset, 1);
  }

  int previous(int offset) {
    return offset - stride(offset - 1, -1);
  }

  /** The offset of an element, or {@link #end} for {@link #count}. */
  int offsetOf(int index) {
    int count = count();
    return index <= count / 2 ? skip(start(), index, 1) : skip(end() - 1, count - index, -1) + 1;
  }

  Bytes element(int offset, Ropes ropes) {
    int form = span.getUnsignedByte(offset);
    if (form < LONG_FORM) {
      return inline.select(span, offset + 1, form);
    }
    return form == ROPE_FORM
        ? rope.open(ropes, span.getInt(offset + 1))
        : inline.select(span, offset + 2, stride(offset, 1) - 4);
  }

  boolean matches(int offset, Slice wanted, Ropes ropes) {
    int form = span.getUnsignedByte(offset);
    if (form < LONG_FORM) {
      return form == wanted.length() && span.matches(offset + 1, wanted);
    }
    if (element(offset, ropes).length() != wanted.length()) {
      return false;
    }
    return form == ROPE_FORM ? rope.compare(wanted) == 0 : inline.matches(0, wanted);
  }

  /** Adds an element on a side that has room for it. */
  void push(End side, Slice element, Ropes ropes) {
    int bytes = bytesFor(element);
    int offset = side == End.LEFT ? start() - bytes : end();
    write(offset, element, ropes);
    set(side == End.LEFT ? START : END, side == End.LEFT ? offset : offset + bytes);
  }

  /** Adds an element before the one at {@code index}. The right side must have room for it. */
  void insert(int index, Slice element, Ropes ropes) {
    int offset = offsetOf(index);
    int bytes = bytesFor(element);
    span.write(offset + bytes, span, offset, end() - offset);
    write(offset, element, ropes);
    add(END, bytes);
  }

  /** Replaces an element. The run must have room for the difference. */
  void replace(int offset, Slice element, Ropes ropes) {
    int after = next(offset);
    int growth = bytesFor(element) - (after - offset);
    int moved = growth > room(End.RIGHT) ? room(End.LEFT) : 0;
    release(offset, after, 1, ropes);
    if (moved > 0) {
      gatherRoom(End.RIGHT);
    }
    if (growth != 0) {
      span.write(after - moved + growth, span, after - moved, end() - (after - moved));
      add(END, growth);
    }
    write(offset - moved, element, ropes);
  }

  /** Removes {@code count} elements, which lie between two offsets. */
  void cut(int from, int to, int count, Ropes ropes) {
    release(from, to, count, ropes);
    if (from == start()) {
      set(START, to);
      return;
    }
    if (to != end()) {
      span.write(from, span, to, end() - to);
    }
    add(END, from - to);
  }

  /** Removes {@code count} elements from one side. */
  void drop(End side, int count, Ropes ropes) {
    if (side == End.LEFT) {
      cut(start(), offsetOf(count), count, ropes);
    } else {
      cut(offsetOf(count() - count), end(), count, ropes);
    }
  }

  /** Removes up to {@code limit} elements that equal {@code wanted}, and says how many. */
  int removeEqual(Slice wanted, long limit, End from, Ropes ropes) {
    int removed = 0;
    int offset = from == End.LEFT ? start() : end();
    for (int left = count(); left > 0 && removed < limit; left--) {
      offset = from == End.LEFT ? offset : previous(offset);
      int after = next(offset);
      if (matches(offset, wanted, ropes)) {
        cut(offset, after, 1, ropes);
        removed++;
        offset = Math.max(offset, start());
      } else if (from == End.LEFT) {
        offset = after;
      }
    }
    return removed;
  }

  /** Moves the elements so that all room is on one side. */
  void gatherRoom(End side) {
    int bytes = end() - start();
    int start = side == End.LEFT ? span.length() - bytes : HEADER_BYTES;
    if (start != start()) {
      span.write(start, span, start(), bytes);
      set(START, start);
      set(END, start + bytes);
    }
  }

  /** Becomes a copy of another run, sharing its ropes. */
  void copyFrom(Run source) {
    int bytes = source.end() - source.start();
    header = source.header;
    span.write(HEADER_BYTES, source.span, source.start(), bytes);
    set(START, HEADER_BYTES);
    set(END, HEADER_BYTES + bytes);
  }

  /** Replaces each rope with a copy of it. */
  void copyRopes(Ropes from, Ropes to) {
    for (int offset = start(); hasRopes() && offset < end(); offset = next(offset)) {
      if (span.getUnsignedByte(offset) == ROPE_FORM) {
        span.putInt(offset + 1, to.copyOf(from, span.getInt(offset + 1)));
      }
    }
  }

  /** Hands the later half of the bytes to {@code right}, which becomes a run of them. */
  void splitInto(Run right) {
    right.copyFrom(this);
    int count = 0;
    int ropes = 0;
    int offset = start();
    for (int middle = (start() + end()) / 2; offset < middle; offset = next(offset)) {
      count++;
      ropes += span.getUnsignedByte(offset) == ROPE_FORM ? 1 : 0;
    }
    right.add(START, offset - start());
    right.add(COUNT, -count);
    right.add(ROPES, -ropes);
    set(END, offset);
    set(COUNT, count);
    set(ROPES, ropes);
  }

  private void release(int from, int to, int count, Ropes ropes) {
    for (int offset = from; hasRopes() && offset < to; offset = next(offset)) {
      if (span.getUnsignedByte(offset) == ROPE_FORM) {
        ropes.free(span.getInt(offset + 1));
        add(ROPES, -1);
      }
    }
    add(COUNT, -count);
  }

  private void write(int offset, Slice element, Ropes ropes) {
    int length = element.length();
    if (length < LONG_FORM) {
      span.putByte(offset, length);
      span.write(offset + 1, element);
      span.putByte(offset + 1 + length, length);
    } else if (length <= MAX_INLINE_BYTES) {
      span.putByte(offset, LONG_FORM | length >> 8);
      span.putByte(offset + 1, length);
      span.write(offset + 2, element);
      span.putByte(offset + 2 + length, length);
      span.putByte(offset + 3 + length, LONG_FORM | length >> 8);
    } else {
      int handle = ropes.create(element);
      span.putByte(offset, ROPE_FORM);
      span.putInt(offset + 1, handle);
      span.putByte(offset + 1 + Integer.BYTES, ROPE_FORM);
      add(ROPES, 1);
    }
    add(COUNT, 1);
  }

  /**
   * Passes over elements, from the outermost byte of the first. While they have one length, as IDs
   * do, a step need not wait for the byte that the last one read.
   */
  private int skip(int edge, int elements, int inwards) {
    int at = edge;
    int left = elements;
    int form = left == 0 ? LONG_FORM : span.getUnsignedByte(at);
    for (; form < LONG_FORM && left > 0 && span.getUnsignedByte(at) == form; left--) {
      at += inwards * (form + 2);
    }
    for (; left > 0; left--) {
      at += inwards * stride(at, inwards);
    }
    return at;
  }

  /** The bytes of the element whose outermost byte is at {@code edge}. */
  private int stride(int edge, int inwards) {
    int form = span.getUnsignedByte(edge);
    if (form < LONG_FORM) {
      return form + 2;
    }
    return form == ROPE_FORM
        ? ROPE_FORM_BYTES
        : ((form - LONG_FORM) << 8 | span.getUnsignedByte(edge + inwards)) + 4;
  }

  private void add(int field, int change) {
    header += (long) change << field;
    span.putLong(0, header);
  }

  private void set(int field, int value) {
    add(field, value - get(field));
  }

  private int get(int field) {
    return (int) (header >>> field) & 0xFFFF;
  }
}
