package dev.mayfly.server.resp;

import dev.mayfly.engine.bytes.Slice;
import java.util.Arrays;
import java.util.Objects;

/** A request: its command's name and arguments, as reusable slices of someone else's bytes. */
public final class Args {
  private static final int MAX_KEPT_SLICES = 1024;
  private static final int HEAP_BYTES_PER_WORD = 64;
  private static final byte[] NOTHING = {};

  private Slice[] slices = {};
  private int count;
  private long bytes;

  /** Words are byte arrays, slices, or anything else as its text with a byte for each char. */
  public static Args of(Object... words) {
    Args args = new Args();
    for (Object word : words) {
      args.add(word instanceof byte[] array ? Slice.of(array) : Slice.of(word.toString()));
    }
    return args;
  }

  public int count() {
    return count;
  }

  /** The sum of the words' lengths. */
  public long bytes() {
    return bytes;
  }

  /** About what a {@link #copy} takes. */
  public long heapBytes() {
    return bytes + (long) count * HEAP_BYTES_PER_WORD;
  }

  public Slice get(int index) {
    return slices[Objects.checkIndex(index, count)];
  }

  public void clear() {
    count = 0;
    bytes = 0;
  }

  public void add(Slice word) {
    add(word.array(), word.offset(), word.length());
  }

  public void add(byte[] array, int offset, int length) {
    if (count == slices.length) {
      grow();
    }
    slices[count++].set(array, offset, length);
    bytes += length;
  }

  /** Arguments that own their bytes, to be kept past the command. */
  public Args copy() {
    Args copy = new Args();
    copy.slices = new Slice[count];
    Arrays.setAll(copy.slices, index -> slices[index].copy());
    copy.count = count;
    copy.bytes = bytes;
    return copy;
  }

  /** Lets go of the buffers that the slices last pointed at, and of surplus slices. */
  public void release() {
    clear();
    for (Slice slice : slices) {
      slice.set(NOTHING, 0, 0);
    }
    if (slices.length > MAX_KEPT_SLICES) {
      slices = new Slice[0];
    }
  }

  /** Whether it has grown too large for many like it to be kept. */
  public boolean isOversized() {
    return slices.length > 8 * MAX_KEPT_SLICES;
  }

  private void grow() {
    slices = Arrays.copyOf(slices, count + count / 2 + 4);
    for (int index = count; index < slices.length; index++) {
      slices[index] = new Slice();
    }
  }
}
