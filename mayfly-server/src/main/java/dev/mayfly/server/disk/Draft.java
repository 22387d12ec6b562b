package dev.mayfly.server.disk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The next version of a file. It takes the file's place whole and synced, or not at all: closing an
 * uncommitted draft deletes it. Its name is fixed, so a crash leaves one at most, and the caller
 * must be the file's only writer.
 */
public final class Draft implements Closeable {
  private final Path target;
  private final Path path;
  private final FileChannel channel;

  public Draft(Path target) throws IOException {
    this.target = target;
    path = target.resolveSibling("temp-" + target.getFileName());
    Files.deleteIfExists(path);
    channel = FileChannel.open(path, CREATE_NEW, READ, WRITE);
    if (Files.exists(target) && isPosix(target)) {
      Files.setPosixFilePermissions(path, Files.getPosixFilePermissions(target));
    }
  }

  public static void replace(Path target, byte[] content) throws IOException {
    try (Draft draft = new Draft(target)) {
      Channels.newOutputStream(draft.channel).write(content);
      draft.commit();
    }
  }

  /** Makes the creation or renaming of a file last. Only POSIX systems have and need this. */
  public static void syncDirectoryOf(Path file) throws IOException {
    if (isPosix(file)) {
      try (FileChannel directory = FileChannel.open(file.toAbsolutePath().getParent())) {
        directory.force(true);
      }
    }
  }

  /** Closes a draft, if there is one, where nothing can be done about a failure. */
  public static void discard(@Nullable Closeable draft) {
    try {
      if (draft != null) {
        draft.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Draft.class).warn("A file could not be closed: {}", e.toString());
    }
  }

  /** A file in {@code directory} that is gone once it is closed or the process ends. */
  public static FileChannel scratch(Path directory) throws IOException {
    return FileChannel.open(
        Files.createTempFile(directory, "temp-", ".rdb"), READ, WRITE, DELETE_ON_CLOSE);
  }

  public FileChannel channel() {
    return channel;
  }

  public void commit() throws IOException {
    channel.force(true);
    channel.close();
    Files.move(path, target, ATOMIC_MOVE);
    syncDirectoryOf(target);
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(path);
  }

  private static boolean isPosix(Path file) {
    return Files.getFileAttributeView(file, PosixFileAttributeView.class) != null;
  }
}
