package dev.mayfly.server.aof;

import dev.mayfly.server.aof.Manifest.Part;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.disk.FileClaim;
import dev.mayfly.server.snapshot.SnapshotLoader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The log's directory, claimed for this server. Its manifest names a whole log at every moment. */
final class LogFiles implements Closeable {
  private final Path directory;
  private final String prefix;
  private final FileClaim claim;
  private volatile Manifest manifest = Manifest.EMPTY;

  LogFiles(Config config) throws IOException {
    directory = directory(config);
    prefix = config.get(LogSettings.APPENDFILENAME);
    Files.createDirectories(directory);
    Draft.syncDirectoryOf(directory);
    claim = FileClaim.take(directory.resolve(prefix + ".manifest"));
    try {
      if (Files.exists(claim.file())) {
        manifest = Manifest.read(claim.file());
      }
    } catch (IOException e) {
      claim.close();
      throw SnapshotLoader.refusal(claim.file(), e);
    }
  }

  static Path directory(Config config) {
    return config.get(Settings.DIR).resolve(config.get(LogSettings.APPENDDIRNAME));
  }

  Path directory() {
    return directory;
  }

  List<Path> paths() {
    return manifest.parts().stream().map(this::path).toList();
  }

  Path path(Part part) {
    return directory.resolve(part.name());
  }

  long bytes() {
    return paths().stream().mapToLong(path -> path.toFile().length()).sum();
  }

  Part nextBase() {
    return manifest.next(prefix, true);
  }

  /** An empty file that the manifest does not name yet. */
  Part createIncrement() throws IOException {
    Part part = manifest.next(prefix, false);
    Files.write(path(part), new byte[0]);
    return part;
  }

  /** The file to append to, which is made if the log has only a base. */
  Path lastIncrement() throws IOException {
    if (manifest.parts().getLast().isBase()) {
      add(createIncrement());
    }
    return paths().getLast();
  }

  void add(Part increment) throws IOException {
    commit(manifest.plus(increment));
  }

  /** Makes these parts the log, and deletes the others. */
  void replaceWith(List<Part> parts) throws IOException {
    List<Part> before = manifest.parts();
    commit(new Manifest(parts));
    for (Part part : before) {
      if (!parts.contains(part)) {
        Files.deleteIfExists(path(part));
      }
    }
  }

  /** Refuses to begin a new log over files whose manifest has been lost. */
  void requireNoOrphans() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (name.startsWith(prefix) && name.endsWith(".aof") && Files.size(file) > 0) {
          throw new IOException(
              "Cannot load "
                  + file
                  + ": "
                  + claim.file()
                  + " is missing. Restore that, or move the directory away to start without it.");
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    claim.close();
  }

  private void commit(Manifest next) throws IOException {
    next.write(claim.file());
    manifest = next;
  }
}
