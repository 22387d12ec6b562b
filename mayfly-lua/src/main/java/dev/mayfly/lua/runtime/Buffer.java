package dev.mayfly.lua.runtime;

import dev.mayfly.lua.value.LuaString;
import java.util.Arrays;

/** A string under construction, whose growth counts against the script's budget. */
public final class Buffer {
  private final Budget budget;
  private byte[] bytes;
  private int size;

  public Buffer(Budget budget, int expectedSize) {
    budget.reserve(expectedSize);
    this.budget = budget;
    this.bytes = new byte[expectedSize];
  }

  public int size() {
    return size;
  }

  public Buffer add(int oneByte) {
    makeRoom(1);
    bytes[size++] = (byte) oneByte;
    return this;
  }

  public Buffer add(byte[] source, int from, int to) {
    makeRoom(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
    return this;
  }

  public Buffer add(LuaString text) {
    return add(text.bytes(), 0, text.length());
  }

  public Buffer add(String text) {
    makeRoom(text.length());
    for (int i = 0; i < text.length(); i++) {
      bytes[size++] = (byte) text.charAt(i);
    }
    return this;
  }

  /** Adds nothing if {@code count} is negative. */
  public Buffer repeat(int oneByte, int count) {
    if (count > 0) {
      makeRoom(count);
      Arrays.fill(bytes, size, size + count, (byte) oneByte);
      size += count;
    }
    return this;
  }

  /** Adds the low {@code count} bytes of {@code word}, with zeros beyond its eight. */
  public Buffer addInteger(long word, int count, boolean bigEndian) {
    for (int i = 0; i < count; i++) {
      int place = bigEndian ? count - 1 - i : i;
      add(place < Long.BYTES ? (int) (word >>> (8 * place)) : 0);
    }
    return this;
  }

  /** The finished string. The buffer must not be used afterwards. */
  public LuaString build() {
    return size == bytes.length ? LuaString.wrap(bytes) : LuaString.copyOf(bytes, 0, size);
  }

  private void makeRoom(int extra) {
    if (extra > bytes.length - size) {
      grow(extra);
    }
  }

  private void grow(int extra) {
    long capacity = Math.max((long) size + extra, 2L * size + 16);
    budget.reserve(capacity);
    bytes = Arrays.copyOf(bytes, (int) capacity);
  }
}
