package dev.mayfly.server.snapshot;

import dev.mayfly.server.rdb.RdbFileWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The bounded buffer between the threads that encode a snapshot and its file. Whoever finds it full
 * writes it out, which is how a slow disk pushes back. After a failure it drops what it is given.
 */
final class Spool {
  static final int BATCH_BYTES = 64 * 1024;
  private static final int MAX_BATCHES = 128;

  private final Snapshots.Target target;
  private final byte[] head;
  private final int headVersion;
  private final ReentrantLock fileLock = new ReentrantLock();
  private final Queue<ByteBuffer> full = new ArrayBlockingQueue<>(MAX_BATCHES);
  private final Queue<ByteBuffer> spare = new ArrayBlockingQueue<>(MAX_BATCHES);
  private @Nullable RdbFileWriter file;
  private volatile @Nullable IOException failure;

  /** {@code head} is the records that come first, and {@code headVersion} what those need. */
  Spool(Snapshots.Target target, byte[] head, int headVersion) {
    this.target = target;
    this.head = head;
    this.headVersion = headVersion;
  }

  /** Takes whole records, which may go anywhere in the file. */
  void add(byte[] array, int offset, int length) {
    ByteBuffer reused = spare.poll();
    ByteBuffer batch = reused == null ? ByteBuffer.allocate(BATCH_BYTES) : reused.clear();
    batch.put(array, offset, length);
    while (!full.offer(batch)) {
      writeOne();
    }
  }

  void drain() {
    while (!full.isEmpty()) {
      writeOne();
    }
  }

  /** Keeps the file for this thread's {@link #write}s, for a record too long for a batch. */
  void acquire() {
    fileLock.lock();
  }

  void release() {
    fileLock.unlock();
  }

  void write(byte[] array, int offset, int length) {
    try {
      for (int done = 0; done < length && failure == null; done += BATCH_BYTES) {
        file().append(array, offset + done, Math.min(BATCH_BYTES, length - done));
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  void fail(IOException cause) {
    failure = cause;
  }

  boolean hasFailed() {
    return failure != null;
  }

  void finish(int version) throws IOException {
    drain();
    acquire();
    try {
      IOException cause = failure;
      if (cause != null) {
        throw cause;
      }
      file().finish(Math.max(version, headVersion));
    } finally {
      release();
    }
  }

  private RdbFileWriter file() throws IOException {
    if (file == null) {
      file = new RdbFileWriter(target.open());
      file.append(head, 0, head.length);
    }
    return file;
  }

  private void writeOne() {
    acquire();
    try {
      ByteBuffer batch = full.poll();
      if (batch != null) {
        write(batch.array(), batch.arrayOffset(), batch.position());
        spare.offer(batch);
      }
    } finally {
      release();
    }
  }
}
