package dev.mayfly.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import java.util.ArrayDeque;

/**
 * The direct buffers that one loop reads into and writes from, and only it may take or release.
 * Netty's pool costs a short request more than its command does, so a few small buffers go round
 * without it, the one that is still in the processor's cache first.
 */
final class Buffers extends DefaultMaxMessagesRecvByteBufAllocator {
  /** Netty's default allocator would keep the buffers of one huge value for good. */
  static final ByteBufAllocator POOL = PooledByteBufAllocator.DEFAULT;

  private static final int SMALL_BYTES = 8 * 1024;
  private static final int MAX_SMALL_BUFFERS = 128;

  private final ArrayDeque<Small> unused = new ArrayDeque<>();
  private int made;

  /** An empty buffer with room for at least so many bytes. */
  ByteBuf take(int bytes) {
    if (bytes > SMALL_BYTES || (unused.isEmpty() && made == MAX_SMALL_BUFFERS)) {
      return POOL.directBuffer(bytes);
    }
    return unused.isEmpty() ? new Small() : unused.removeLast().reuse();
  }

  /** To be called when all the loop's channels have closed. */
  void free() {
    unused.forEach(Small::free);
    unused.clear();
  }

  @Override
  public MaxMessageHandle newHandle() {
    return new Reads();
  }

  /** Gives one channel a little more room than its last read needed, in steps of twice or half. */
  private final class Reads extends MaxMessageHandle {
    private int bytes = SMALL_BYTES;

    @Override
    public int guess() {
      return bytes;
    }

    @Override
    public ByteBuf allocate(ByteBufAllocator unusedAllocator) {
      return take(bytes);
    }

    @Override
    public void readComplete() {
      int read = totalBytesRead();
      long wanted = read >= bytes ? 2L * bytes : Math.max(read + read / 8, bytes / 2);
      bytes = Math.clamp(wanted, SMALL_BYTES, Input.WINDOW_BYTES);
    }
  }

  private final class Small extends UnpooledDirectByteBuf {
    Small() {
      super(POOL, SMALL_BYTES, SMALL_BYTES);
      made++;
    }

    ByteBuf reuse() {
      resetRefCnt();
      return clear();
    }

    @Override
    protected void deallocate() {
      unused.add(this);
    }

    void free() {
      super.deallocate();
    }
  }
}
