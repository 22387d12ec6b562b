package dev.mayfly.server.replication;

import dev.mayfly.server.disk.Draft;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;

/** A snapshot that several replicas are being sent. The last to be done with it closes it. */
record SharedFile(FileChannel channel, long size, AtomicInteger shares) {
  void release() {
    if (shares.decrementAndGet() == 0) {
      Draft.discard(channel);
    }
  }
}
