package dev.mayfly.engine.memory;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A reusable view of a rope's content. */
public final class RopeView implements Bytes {
  private @Nullable Ropes ropes;
  private int rope;

  public RopeView open(Ropes ropes, int rope) {
    this.ropes = ropes;
    this.rope = rope;
    return this;
  }

  @Override
  public int length() {
    return requireNonNull(ropes).length(rope);
  }

  @Override
  public void read(int from, byte[] target, int targetOffset, int count) {
    requireNonNull(ropes).read(rope, from, target, targetOffset, count);
  }

  @Override
  public void read(int from, ByteBuffer target, int targetOffset, int count) {
    requireNonNull(ropes).read(rope, from, MemorySegment.ofBuffer(target), targetOffset, count);
  }

  /** Orders the content against {@code other}, as unsigned bytes. */
  public int compare(Slice other) {
    int shared = Math.min(length(), other.length());
    byte[] piece = new byte[Math.min(shared, Ropes.CHUNK_BYTES)];
    for (int at = 0; at < shared; at += piece.length) {
      int count = Math.min(piece.length, shared - at);
      int start = other.offset() + at;
      read(at, piece, 0, count);
      int order = Arrays.compareUnsigned(piece, 0, count, other.array(), start, start + count);
      if (order != 0) {
        return order;
      }
    }
    return length() - other.length();
  }
}
