package dev.mayfly.engine.memory;

import static dev.mayfly.engine.bytes.Slice.LONGS;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A reusable, bounds-checked view of off-heap bytes; numbers are little-endian. It is valid until
 * what it views is resized or freed, and never after the shard's lock is released.
 */
public final class Span implements Bytes {

  private long address;
  private int length;

  Span point(long address, int length) {
    this.address = address;
    this.length = length;
    return this;
  }

  /** Becomes a view of a part of {@code whole}. */
  public Span select(Span whole, int offset, int count) {
    return point(whole.at(offset, count), count);
  }

  @Override
  public int length() {
    return length;
  }

  public int getUnsignedByte(int offset) {
    return Memory.getByte(at(offset, Byte.BYTES)) & 0xFF;
  }

  public int getUnsignedShort(int offset) {
    return Memory.getShort(at(offset, Short.BYTES)) & 0xFFFF;
  }

  public int getInt(int offset) {
    return Memory.getInt(at(offset, Integer.BYTES));
  }

  public long getLong(int offset) {
    return Memory.getLong(at(offset, Long.BYTES));
  }

  /** The eight bytes at an offset inside the span, with zeros for those that lie past its end. */
  public long getPadded(int offset) {
    if (length >= Long.BYTES) {
      int from = Math.min(Objects.checkIndex(offset, length), length - Long.BYTES);
      return Memory.getLong(address + from) >>> (Byte.SIZE * (offset - from));
    }
    return getFew(offset);
  }

  public void putByte(int offset, int value) {
    Memory.putByte(at(offset, Byte.BYTES), (byte) value);
  }

  public void putShort(int offset, int value) {
    Memory.putShort(at(offset, Short.BYTES), (short) value);
  }

  public void putInt(int offset, int value) {
    Memory.putInt(at(offset, Integer.BYTES), value);
  }

  public void putLong(int offset, long value) {
    Memory.putLong(at(offset, Long.BYTES), value);
  }

  @Override
  public void read(int from, byte[] target, int targetOffset, int count) {
    Memory.read(at(from, count), target, targetOffset, count);
  }

  @Override
  public void read(int from, ByteBuffer target, int targetOffset, int count) {
    Memory.read(at(from, count), MemorySegment.ofBuffer(target), targetOffset, count);
  }

  public void write(int offset, Slice source) {
    Memory.write(at(offset, source.length()), source.array(), source.offset(), source.length());
  }

  public void write(int offset, byte[] source, int sourceOffset, int count) {
    Memory.write(at(offset, count), source, sourceOffset, count);
  }

  /** Copies from another span, or from this one; the ranges may overlap. */
  public void write(int offset, Span source, int sourceOffset, int count) {
    Memory.copy(source.at(sourceOffset, count), at(offset, count), count);
  }

  public long countBits(int offset, int count) {
    return Memory.countBits(at(offset, count), count);
  }

  public void fill(int offset, int count, int value) {
    Memory.fill(at(offset, count), count, (byte) value);
  }

  /** Whether the bytes from {@code offset} on begin with {@code other}. */
  public boolean matches(int offset, Slice other) {
    int count = other.length();
    long start = at(offset, count);
    if (count < Long.BYTES) {
      return count == 0
          || (getPadded(offset) ^ other.firstWord()) << (Long.SIZE - Byte.SIZE * count) == 0;
    }
    byte[] array = other.array();
    int base = other.offset();
    int last = count - Long.BYTES;
    for (int i = 0; i < last; i += Long.BYTES) {
      if (Memory.getLong(start + i) != (long) LONGS.get(array, base + i)) {
        return false;
      }
    }
    return Memory.getLong(start + last) == (long) LONGS.get(array, base + last);
  }

  /** Orders {@code count} bytes at {@code offset} against {@code other}, as unsigned bytes. */
  public int compare(int offset, int count, Slice other) {
    long start = at(offset, count);
    int shared = Math.min(count, other.length());
    int i = 0;
    for (; i + Long.BYTES <= shared; i += Long.BYTES) {
      long mine = Memory.getLong(start + i);
      long theirs = (long) LONGS.get(other.array(), other.offset() + i);
      if (mine != theirs) {
        return Long.compareUnsigned(Long.reverseBytes(mine), Long.reverseBytes(theirs));
      }
    }
    int order = compareBytes(start, other, i, shared);
    return order != 0 ? order : count - other.length();
  }

  private long getFew(int offset) {
    long word = 0;
    for (int i = length - 1; i >= offset; i--) {
      word = word << Byte.SIZE | getUnsignedByte(i);
    }
    return word;
  }

  private static int compareBytes(long start, Slice other, int from, int to) {
    for (int i = from; i < to; i++) {
      int order =
          Byte.compareUnsigned(Memory.getByte(start + i), other.array()[other.offset() + i]);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private long at(int offset, int count) {
    if (count < 0) {
      throw new IndexOutOfBoundsException(count);
    }
    // The JIT knows this check, and makes one unsigned comparison of it.
    return address + Objects.checkIndex(offset, length - count + 1);
  }
}
