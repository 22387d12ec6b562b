package dev.mayfly.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.mayfly.server.core.Core;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.journal.Replayer;
import dev.mayfly.server.rdb.DamagedDataException;
import dev.mayfly.server.rdb.RdbInput;
import dev.mayfly.server.snapshot.SnapshotLoader;
import dev.mayfly.server.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays the files of a log. Any of them may begin with a snapshot, and only the last that has any
 * bytes may be torn.
 */
final class LogLoader {
  private static final Logger LOG = LoggerFactory.getLogger(LogLoader.class);

  private final Core core;

  LogLoader(Core core) {
    this.core = core;
  }

  void load(List<Path> files) throws IOException {
    long start = System.nanoTime();
    Path last =
        files.stream()
            .filter(file -> file.toFile().length() > 0)
            .reduce(files.getFirst(), (_, later) -> later);
    for (Path file : files) {
      long soundBytes;
      try (FileChannel channel = FileChannel.open(file)) {
        soundBytes = replay(channel, loadSnapshot(channel));
        boolean mayBeTorn = file.equals(last) && core.config().get(LogSettings.AOF_LOAD_TRUNCATED);
        if (soundBytes < channel.size() && !mayBeTorn) {
          throw new DamagedDataException(soundBytes, "it ends inside a command or transaction");
        }
      } catch (IOException e) {
        throw SnapshotLoader.refusal(file, e);
      }
      if (soundBytes < Files.size(file)) {
        cutOff(file, soundBytes);
      }
    }
    LOG.info(
        "Loaded {} keys from the log in {} ms",
        core.store().keys(),
        (System.nanoTime() - start) / 1_000_000);
  }

  /** Returns the offset after the snapshot, or 0 if the file has none. */
  private long loadSnapshot(FileChannel channel) throws IOException {
    InputStream stream = Channels.newInputStream(channel);
    if (!new String(stream.readNBytes(5), ISO_8859_1).matches("REDIS|VALKE")) {
      return 0;
    }
    channel.position(0);
    RdbInput in = new RdbInput(stream, channel.size());
    new SnapshotLoader(core, true).load(in);
    return in.offset();
  }

  private long replay(FileChannel channel, long startOffset) throws IOException {
    InputStream stream = Channels.newInputStream(channel.position(startOffset));
    Replayer.Listener strict =
        (offset, command, error) -> {
          throw new DamagedDataException(
              offset, Words.quoteIfNeeded(command) + " fails with " + error);
        };
    try (Replayer replayer =
        new Replayer(core, core.sessions().openUnlisted(() -> {}), startOffset, strict)) {
      while (replayer.read(stream)) {
        replayer.apply();
      }
      return replayer.offset();
    }
  }

  /** A damaged length can look like a torn end, so the dropped bytes are kept in a file. */
  private static void cutOff(Path file, long soundBytes) throws IOException {
    Path torn = file.resolveSibling(file.getFileName() + ".torn");
    try (FileChannel from = FileChannel.open(file);
        Draft copy = new Draft(torn);
        FileChannel channel = FileChannel.open(file, WRITE)) {
      long dropped =
          Channels.newInputStream(from.position(soundBytes))
              .transferTo(Channels.newOutputStream(copy.channel()));
      copy.commit();
      channel.truncate(soundBytes).force(true);
      LOG.warn(
          "{} ends inside a command or transaction at offset {}: its last {} bytes were moved to"
              + " {}",
          file,
          soundBytes,
          dropped,
          torn);
    }
  }
}
