package dev.mayfly.server.aof;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.journal.EffectStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Takes effects into memory under their locks, and later writes and syncs them. Each of the three
 * stages has its own lock and offset, so a slow one holds up none before it, and one write or sync
 * serves every thread that was waiting. A failed write loses nothing, and can be tried again.
 *
 * <p>It avoids channels, which an interrupt of any one caller would close for all.
 */
final class LogWriter extends EffectStream {
  private static final int BLOCK_BYTES = 128 * 1024;
  private static final int MAX_SPARE_BLOCKS = 16;

  private static final class Block {
    final byte[] bytes = new byte[BLOCK_BYTES];
    int length;
  }

  private final Object writing = new Object();
  private final Object syncing = new Object();
  private final ArrayDeque<Block> filling = new ArrayDeque<>();
  private final ArrayDeque<Block> spare = new ArrayDeque<>();
  private final ArrayDeque<Block> unwritten = new ArrayDeque<>();
  private final Queue<RandomAccessFile> retired = new ConcurrentLinkedQueue<>();
  private final Slice name = new Slice();
  private volatile @Nullable RandomAccessFile file;
  private long fileLength;
  private long taken;
  private volatile long appended;
  private volatile long written;
  private volatile long synced;

  long appended() {
    return appended;
  }

  long written() {
    return written;
  }

  long synced() {
    return synced;
  }

  /** Whether earlier files are still open, and so hold their space until the next {@link #sync}. */
  boolean hasRetiredFiles() {
    return !retired.isEmpty();
  }

  @Override
  public synchronized void append(Effects effects) {
    if (file != null && !(effects.count() == 1 && isMessage(effects.encodedWords(0)))) {
      super.append(effects);
      appended = taken;
    }
  }

  @Override
  protected void write(byte[] array, int offset, int length) {
    for (int done = 0; done < length; ) {
      Block block = filling.peekLast();
      if (block == null || block.length == BLOCK_BYTES) {
        block = spare.isEmpty() ? new Block() : spare.pop();
        filling.add(block);
      }
      int step = Math.min(length - done, BLOCK_BYTES - block.length);
      System.arraycopy(array, offset + done, block.bytes, block.length, step);
      block.length += step;
      done += step;
    }
    taken += length;
  }

  /** Goes on at the end of another file. No effect may be appended meanwhile. */
  void continueIn(Path path) throws IOException {
    synchronized (writing) {
      flush();
      RandomAccessFile next = new RandomAccessFile(path.toFile(), "rw");
      fileLength = next.length();
      next.seek(fileLength);
      if (file != null) {
        retired.add(file);
      }
      file = next;
      forgetDatabase();
    }
  }

  /** Hands all that has been appended to the system, where it survives the end of the process. */
  void flush() throws IOException {
    if (written == appended) {
      return;
    }
    synchronized (writing) {
      synchronized (this) {
        while (!filling.isEmpty()) {
          unwritten.add(filling.remove());
        }
      }
      RandomAccessFile target = file;
      while (target != null && !unwritten.isEmpty()) {
        writeOut(unwritten.getFirst(), target);
        recycle(unwritten.remove());
      }
    }
  }

  /** Makes all that has been appended survive a loss of power. */
  void sync() throws IOException {
    long wanted = appended;
    if (synced >= wanted && retired.isEmpty()) {
      return;
    }
    synchronized (syncing) {
      flush();
      long reached = written;
      RandomAccessFile current = file;
      for (RandomAccessFile old = retired.peek(); old != null; old = retired.peek()) {
        old.getFD().sync();
        if (old.equals(current)) {
          break; // it was retired this very moment
        }
        retired.remove().close();
      }
      if (current != null && synced < wanted) {
        current.getFD().sync();
        synced = reached;
      }
    }
  }

  /** Drops what has not been written. */
  void close() {
    synchronized (syncing) {
      synchronized (writing) {
        synchronized (this) {
          Draft.discard(file);
          retired.forEach(Draft::discard);
          retired.clear();
          file = null;
          filling.clear();
          unwritten.clear();
          spare.clear();
          written = appended;
        }
      }
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only the thread that is writing adds to it
  private void writeOut(Block block, RandomAccessFile target) throws IOException {
    try {
      target.write(block.bytes, 0, block.length);
    } catch (IOException e) {
      target.seek(fileLength); // the next attempt writes the same bytes over the part that fitted
      throw e;
    }
    fileLength += block.length;
    written = written + block.length;
  }

  private synchronized void recycle(Block block) {
    block.length = 0;
    if (spare.size() < MAX_SPARE_BLOCKS) {
      spare.push(block);
    }
  }

  /** Messages are for replicas alone. The words begin like {@code $7\r\nPUBLISH}. */
  private boolean isMessage(Slice words) {
    int length = words.byteAt(1) - '0';
    name.set(words.array(), words.offset() + 4, length);
    return (length == 7 && name.is("PUBLISH")) || (length == 8 && name.is("SPUBLISH"));
  }
}
