package dev.mayfly.server.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One server's sole right to write a data file. The lock is on a file beside it, because the data
 * file itself gets replaced. The system drops the lock when the process ends, however it ends.
 */
public final class FileClaim implements Closeable {
  /** Another server has the claim. */
  public static final class TakenException extends IOException {
    private static final long serialVersionUID = 1;

    TakenException(Path file) {
      super(file + " is in use by another server: give each server a dir of its own");
    }
  }

  /** A process loses its lock by closing any channel to the file, so it must not open a second. */
  private static final Set<Path> HELD_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final Path lockFile;
  private final FileChannel channel;

  private FileClaim(Path file, Path lockFile, FileChannel channel) {
    this.file = file;
    this.lockFile = lockFile;
    this.channel = channel;
  }

  public static FileClaim take(Path file) throws IOException {
    Path directory = file.toAbsolutePath().resolveSibling("").toRealPath();
    Path lockFile = directory.resolve("." + file.getFileName() + ".lock");
    if (!HELD_BY_THIS_PROCESS.add(lockFile)) {
      throw new TakenException(file);
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(lockFile, CREATE, WRITE);
      if (channel.tryLock() == null) {
        throw new TakenException(file);
      }
      return new FileClaim(file, lockFile, channel);
    } catch (IOException e) {
      if (channel != null) {
        channel.close();
      }
      HELD_BY_THIS_PROCESS.remove(lockFile);
      throw e;
    }
  }

  public Path file() {
    return file;
  }

  @Override
  public void close() throws IOException {
    if (channel.isOpen()) {
      channel.close();
      HELD_BY_THIS_PROCESS.remove(lockFile);
    }
  }
}
