package dev.mayfly.engine.bytes;

import java.nio.ByteBuffer;

/** A run of bytes, wherever it lives. A view of stored data is valid until that data changes. */
public interface Bytes {
  int length();

  /** Copies {@code count} bytes, starting at {@code from}, into {@code target}. */
  void read(int from, byte[] target, int targetOffset, int count);

  /** The same into a socket's buffer, whose position must be 0 and stays so. */
  void read(int from, ByteBuffer target, int targetOffset, int count);

  default byte[] toArray() {
    byte[] copy = new byte[length()];
    read(0, copy, 0, copy.length);
    return copy;
  }
}
