package dev.mayfly.server.net;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A connection's bytes that have arrived but not run. They wait in the buffers that they came in,
 * and are parsed in a window: an array that the loop lends, so an idle connection holds no memory.
 * Only a connection with a large unfinished request keeps the array.
 */
final class Input {
  static final int WINDOW_BYTES = 128 * 1024;

  private static final int PACKED_FROM_BYTES = 2 << 20;
  private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

  byte[] window = {};
  int start;
  int end;

  private final ArrayDeque<ByteBuf> arrived = new ArrayDeque<>(2);
  private long arrivedBytes;

  /** Other threads may read this, as an estimate. */
  long bytes() {
    return arrivedBytes + end - start;
  }

  void add(ByteBuf buffer) {
    arrivedBytes += buffer.readableBytes();
    ByteBuf last = arrived.peekLast();
    int room = last == null ? 0 : last.maxFastWritableBytes();
    // Otherwise a trickle would hold a buffer for each byte, and a pile far more than it counts
    // for.
    if (last != null && (room >= buffer.readableBytes() || arrivedBytes > PACKED_FROM_BYTES)) {
      last.writeBytes(buffer, Math.min(room, buffer.readableBytes()));
    }
    if (buffer.isReadable()) {
      arrived.add(buffer.discardReadBytes());
    } else {
      buffer.release();
    }
  }

  /** Copies all that is waiting, unless that is over {@code limit}, and returns its length. */
  int peek(byte[] target, int offset, int limit) {
    ByteBuf first = arrived.peek();
    if (first == null || bytes() > limit || bytes() != first.readableBytes()) {
      return 0;
    }
    first.getBytes(first.readerIndex(), target, offset, first.readableBytes());
    return first.readableBytes();
  }

  /** Fills the window, and says whether it then holds at least {@code needed} bytes, and one. */
  boolean fill(long needed, Pipeline lender) {
    int held = end - start;
    if (bytes() < Math.max(1, needed)) {
      return false;
    }
    if (held < Math.max(1, needed)) {
      makeRoom(needed, lender);
      for (ByteBuf next; end < window.length && (next = arrived.peek()) != null; ) {
        int count = Math.min(next.readableBytes(), window.length - end);
        next.readBytes(window, end, count);
        end += count;
        arrivedBytes -= count;
        if (!next.isReadable()) {
          arrived.remove().release();
        }
      }
    }
    return true;
  }

  /** Gives up the window unless much is left in it, and returns the array if so. */
  byte @Nullable [] giveBack() {
    int left = end - start;
    if (left > WINDOW_BYTES || window.length == 0) {
      return null;
    }
    if (left > 0) {
      arrived.addFirst(Buffers.POOL.directBuffer(left).writeBytes(window, start, left));
      arrivedBytes += left;
    }
    return dropWindow();
  }

  void release() {
    arrived.forEach(ByteBuf::release);
    arrived.clear();
    arrivedBytes = 0;
    dropWindow();
  }

  private byte[] dropWindow() {
    byte[] array = window;
    window = Pipeline.NO_WINDOW;
    start = 0;
    end = 0;
    return array;
  }

  private void makeRoom(long needed, Pipeline lender) {
    if (window.length - start >= needed + WINDOW_BYTES / 2) {
      return;
    }
    int held = end - start;
    byte[] target = window;
    if (window.length < needed + WINDOW_BYTES / 2) {
      // Doubling keeps a request of many words linear; the bytes that it is sized by have arrived.
      target =
          lender.lendWindow(
              Math.clamp(
                  Math.max(needed + WINDOW_BYTES / 2, 2L * held), WINDOW_BYTES, MAX_ARRAY_BYTES));
    }
    System.arraycopy(window, start, target, 0, held);
    window = target;
    start = 0;
    end = held;
  }
}
