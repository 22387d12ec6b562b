package dev.mayfly.server.replication;

import dev.mayfly.server.core.Effects;
import dev.mayfly.server.info.InfoCommand;
import dev.mayfly.server.journal.EffectStream;
import io.netty.buffer.ByteBuf;
import java.util.function.LongUnaryOperator;

/**
 * The recent end of the replication stream, and the IDs under which it is known. All replicas read
 * this one copy, a ring of chunks that grows while one of them lags. An offset counts the bytes
 * before it. Thread-safe.
 */
final class Backlog extends EffectStream {
  private static final String NO_ID = "0".repeat(40);
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final byte[] NO_CHUNK = {};

  /** A promoted replica's stream is also its old primary's, up to {@code formerEnd}. */
  record History(String id, String formerId, long formerEnd) {
    static History of(String id) {
      return new History(id, NO_ID, -2);
    }
  }

  private final LongUnaryOperator oldestNeeded;
  private final Runnable onGrowth;
  private byte[][] ring = {NO_CHUNK};
  private byte[] chunk = NO_CHUNK;
  private int filled;

  /** Where chunk number 0 starts, and the numbers of the first chunk held and after the last. */
  private long origin;

  private long firstChunk;
  private long endChunk;
  private long written;
  private boolean following;
  private volatile long end;
  private volatile long endOfEffects;
  private volatile History history = History.of(InfoCommand.randomId());

  /** {@code oldestNeeded} gives the first offset to keep, from the last. */
  Backlog(LongUnaryOperator oldestNeeded, Runnable onGrowth) {
    this.oldestNeeded = oldestNeeded;
    this.onGrowth = onGrowth;
  }

  History history() {
    return history;
  }

  synchronized long start() {
    return origin + firstChunk * CHUNK_BYTES;
  }

  long end() {
    return end;
  }

  /** A replica that is this far has every change, if not every ping. */
  long endOfEffects() {
    return endOfEffects;
  }

  /** Whether a replica that has stream {@code id} up to {@code offset} can go on from there. */
  synchronized boolean continues(String id, long offset) {
    boolean same =
        id.equals(history.id) || (id.equals(history.formerId) && offset <= history.formerEnd);
    return same && offset >= start() && offset <= end;
  }

  /** Goes on under another ID. */
  synchronized void rename(String id) {
    history = new History(id, history.id, end);
    forgetDatabase();
  }

  /** Forgets all, and stands at {@code offset} in another stream. */
  synchronized void restart(String id, long offset) {
    history = History.of(id);
    ring = new byte[][] {NO_CHUNK};
    chunk = NO_CHUNK;
    filled = 0;
    firstChunk = 0;
    endChunk = 0;
    origin = offset;
    written = offset;
    end = offset;
    endOfEffects = 0;
    forgetDatabase();
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // the listener runs outside the lock
  public void append(Effects effects) {
    synchronized (this) {
      super.append(effects);
      end = written;
      endOfEffects = written;
    }
    onGrowth.run();
  }

  /** While the stream is another server's, one byte of this one's would falsify every offset. */
  synchronized void setFollowing(boolean following) {
    this.following = following;
  }

  /** Adds a request of this server's that changes nothing, unless it has just become a replica. */
  synchronized void addOwn(byte[] request) {
    if (!following) {
      add(request, 0, request.length);
    }
  }

  /** Adds whole requests that are already encoded. */
  void add(byte[] array, int offset, int length) {
    synchronized (this) {
      write(array, offset, length);
      end = written;
    }
    onGrowth.run();
  }

  /** Fills {@code target} from {@code offset} on, and says whether those bytes were still here. */
  synchronized boolean read(long offset, int length, ByteBuf target) {
    if (offset < start() || offset + length > end) {
      return false;
    }
    for (long at = offset - origin, last = at + length; at < last; ) {
      int within = (int) (at % CHUNK_BYTES);
      int step = (int) Math.min(last - at, CHUNK_BYTES - within);
      target.writeBytes(ring[slot(at / CHUNK_BYTES, ring)], within, step);
      at += step;
    }
    return true;
  }

  @Override
  protected void write(byte[] array, int offset, int length) {
    for (int done = 0; done < length; ) {
      if (filled == chunk.length) {
        addChunk();
      }
      int step = Math.min(length - done, CHUNK_BYTES - filled);
      System.arraycopy(array, offset + done, chunk, filled, step);
      filled += step;
      written += step;
      done += step;
    }
  }

  private void addChunk() {
    long needed = oldestNeeded.applyAsLong(written);
    byte[] freed = NO_CHUNK;
    while (firstChunk < endChunk && start() + CHUNK_BYTES <= needed) {
      freed = ring[slot(firstChunk, ring)];
      ring[slot(firstChunk++, ring)] = NO_CHUNK;
    }
    if (endChunk - firstChunk == ring.length) {
      byte[][] larger = new byte[2 * ring.length][];
      for (long number = firstChunk; number < endChunk; number++) {
        larger[slot(number, larger)] = ring[slot(number, ring)];
      }
      ring = larger;
    }
    chunk = freed.length == 0 ? new byte[CHUNK_BYTES] : freed;
    ring[slot(endChunk++, ring)] = chunk;
    filled = 0;
  }

  private static int slot(long chunkNumber, byte[][] ring) {
    return (int) chunkNumber & (ring.length - 1);
  }
}
