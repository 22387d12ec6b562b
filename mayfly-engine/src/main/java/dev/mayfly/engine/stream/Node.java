package dev.mayfly.engine.stream;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.RopeView;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.record.Storage;

/**
 * The layout of a block of consecutive entries, and a reusable view of one.
 *
 * <pre>
 * node:   | base millis (8) | live (2) | added (2) | end (2) | table (2) | names (2) | ropes (2) |
 *         | names and entries | room | offsets of the live entries, backwards (2 each) |
 *
 * names:  | length (v) | names |
 * entry:  | millis - base (v) | sequence (v) | offset of its names (v) | length (v) | values |
 *         | millis - base (v) | sequence (v) | 0 | rope (4) |
 * rope:   | length of the names, in the owner's head | names | values |
 * </pre>
 *
 * (v) is a number in groups of seven bits. An entry shares the names of the one before it if it
 * can. The offsets allow a binary search. A deleted entry loses its offset and its rope at once,
 * and its bytes when the node goes.
 */
final class Node {
  private static final int BASE_MILLIS = 0;
  private static final int LIVE = 8;
  private static final int ADDED = 10;
  private static final int END = 12;
  private static final int TABLE = 14;
  private static final int NAMES = 16;
  private static final int ROPES = 18;
  private static final int HEADER_BYTES = 20;
  private static final int MAX_INLINE_BYTES = 1300;
  private static final int NONE = -1;

  /** Two halves of an ID, three offsets or lengths, and the entry's place in the table. */
  private static final int MAX_OVERHEAD_BYTES = 2 * 10 + 3 * 2 + Short.BYTES;

  private final Span span = new Span();
  private final RopeView ropeView = new RopeView();
  private final StreamId id = new StreamId();
  private final Fields fields = new Fields();
  private Storage storage;
  private int handle;
  private int position;

  // Copies of the header's fields, and what was last decoded, since a reader asks again and again.
  private int live;
  private int table;
  private long baseMillis;
  private int indexOfId;
  private int afterId;
  private int loadedNames;

  Node(Storage storage) {
    this.storage = storage;
  }

  Node open(Storage storage, int handle) {
    this.storage = storage;
    this.handle = handle;
    storage.blocks.open(handle, span);
    baseMillis = span.getLong(BASE_MILLIS);
    live = field(LIVE);
    table = field(TABLE);
    indexOfId = NONE;
    loadedNames = NONE;
    return this;
  }

  /** Opens a new, empty node for entries from {@code first} on. */
  int create(Storage storage, StreamId first, int capacity) {
    int block = storage.blocks.allocate(Math.max(capacity, HEADER_BYTES));
    storage.blocks.open(block, span);
    span.putLong(BASE_MILLIS, first.millis());
    span.putLong(LIVE, 0);
    span.putInt(NAMES, 0);
    span.putShort(END, HEADER_BYTES);
    span.putShort(TABLE, span.length());
    return open(storage, block).handle;
  }

  /** Opens a copy of a node, which may be another shard's. */
  int copy(Storage storage, Node source) {
    int block = storage.blocks.allocate(source.table);
    storage.blocks.open(block, span).write(0, source.span, 0, source.table);
    open(storage, block);
    for (int index = 0; field(ROPES) > 0 && index < live(); index++) {
      if (skipToNames(index) == 0) {
        span.putInt(position, storage.ropes.copyOf(source.storage.ropes, span.getInt(position)));
      }
    }
    return handle;
  }

  void free() {
    freeRopes(0, live());
    storage.blocks.free(handle);
  }

  int handle() {
    return handle;
  }

  int live() {
    return live;
  }

  /** How many entries the node has ever had. */
  int added() {
    return field(ADDED);
  }

  boolean canTake(Fields content) {
    return usedBytes() + bytesFor(content) <= Blocks.MAX_BYTES;
  }

  int usedBytes() {
    return field(END) + live() * Short.BYTES;
  }

  void append(StreamId added, Fields content) {
    int needed = usedBytes() + bytesFor(content);
    if (needed > table) {
      resize(Math.min(Blocks.MAX_BYTES, Math.max(needed, 2 * usedBytes())));
    }
    boolean inline = isInline(content);
    boolean bringsNames = inline && !sharesNames(content.names.encoded());
    position = field(END);
    if (bringsNames) {
      span.putShort(NAMES, position);
      writeText(content.names.encoded());
    }
    span.putShort(tableSlot(live()), position);
    writeNumber(added.millis() - baseMillis);
    writeNumber(added.sequence());
    writeNumber(inline ? field(NAMES) : 0);
    if (inline) {
      writeText(content.values.encoded());
    } else {
      writeRope(content);
    }
    span.putShort(END, position);
    span.putShort(LIVE, ++live);
    add(ADDED, 1);
  }

  /** Gives up the room for more entries. */
  void seal() {
    resize(usedBytes());
  }

  StreamId id(int index) {
    if (index != indexOfId) {
      position = span.getUnsignedShort(tableSlot(index));
      id.set(baseMillis + readNumber(), readNumber());
      indexOfId = index;
      afterId = position;
    }
    return id;
  }

  Fields fields(int index) {
    int names = skipToNames(index);
    if (names == 0) {
      int rope = span.getInt(position);
      int split = storage.blocks.getInt(rope, 0);
      fields.names.load(ropeView.open(storage.ropes, rope), 0, split);
      fields.values.load(ropeView, split, ropeView.length() - split);
    } else {
      readText(fields.values);
      if (names != loadedNames) {
        position = names;
        readText(fields.names);
      }
    }
    loadedNames = names;
    fields.names.rewind();
    return fields;
  }

  /** How many entries come before an ID. */
  int countBefore(StreamId wanted) {
    int low = 0;
    int high = live();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (id(middle).isBefore(wanted)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void remove(int index, int count) {
    freeRopes(index, index + count);
    int lowest = tableSlot(live() - 1);
    int moved = (live() - index - count) * Short.BYTES;
    span.write(lowest + count * Short.BYTES, span, lowest, moved);
    live -= count;
    span.putShort(LIVE, live);
    indexOfId = NONE;
  }

  private static boolean isInline(Fields content) {
    return content.names.length() + content.values.length() <= MAX_INLINE_BYTES;
  }

  private static int bytesFor(Fields content) {
    return MAX_OVERHEAD_BYTES
        + (isInline(content) ? content.names.length() + content.values.length() : Integer.BYTES);
  }

  private boolean sharesNames(Slice names) {
    position = field(NAMES);
    return position != 0 && readNumber() == names.length() && span.matches(position, names);
  }

  private void writeRope(Fields content) {
    Ropes ropes = storage.ropes;
    int split = content.names.length();
    int rope = ropes.create(split + content.values.length());
    storage.blocks.putInt(rope, 0, split);
    ropes.write(rope, 0, content.names.encoded().array(), 0, split);
    ropes.write(rope, split, content.values.encoded().array(), 0, content.values.length());
    span.putInt(position, rope);
    position += Integer.BYTES;
    add(ROPES, 1);
  }

  private void freeRopes(int from, int to) {
    for (int index = from; field(ROPES) > 0 && index < to; index++) {
      if (skipToNames(index) == 0) {
        storage.ropes.free(span.getInt(position));
        add(ROPES, -1);
      }
    }
  }

  private void resize(int capacity) {
    if (capacity < table) {
      moveTable(capacity);
    }
    storage.blocks.resize(handle, capacity);
    storage.blocks.open(handle, span);
    moveTable(span.length());
  }

  private void moveTable(int end) {
    int bytes = live() * Short.BYTES;
    span.write(end - bytes, span, table - bytes, bytes);
    table = end;
    span.putShort(TABLE, end);
  }

  /** Reads an entry up to and including the offset of its names, which it returns. */
  private int skipToNames(int index) {
    id(index);
    position = afterId;
    return (int) readNumber();
  }

  private void writeText(Slice text) {
    writeNumber(text.length());
    span.write(position, text);
    position += text.length();
  }

  private void readText(Texts into) {
    int length = (int) readNumber();
    into.load(span, position, length);
  }

  private void writeNumber(long number) {
    long rest = number;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      span.putByte(position++, (int) rest | 0x80);
    }
    span.putByte(position++, (int) rest);
  }

  private long readNumber() {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      int group = span.getUnsignedByte(position++);
      number |= (group & 0x7FL) << shift;
      if (group < 0x80) {
        return number;
      }
    }
  }

  private int tableSlot(int index) {
    return table - (index + 1) * Short.BYTES;
  }

  private int field(int offset) {
    return span.getUnsignedShort(offset);
  }

  private void add(int offset, int change) {
    span.putShort(offset, field(offset) + change);
  }
}
