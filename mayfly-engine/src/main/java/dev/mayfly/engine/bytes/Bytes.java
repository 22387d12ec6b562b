package dev.mayfly.engine.bytes;

import java.lang.foreign.MemorySegment;

/** A run of bytes, wherever it lives. A view of stored data is valid until that data changes. */
public interface Bytes {
  int length();

  /** Copies {@code count} bytes, starting at {@code from}, into {@code target}. */
  void read(int from, byte[] target, int targetOffset, int count);

  /** The same into memory outside the heap, such as a socket's buffer. */
  void read(int from, MemorySegment target, int targetOffset, int count);

  default byte[] toArray() {
    byte[] copy = new byte[length()];
    read(0, copy, 0, copy.length);
    return copy;
  }
}
