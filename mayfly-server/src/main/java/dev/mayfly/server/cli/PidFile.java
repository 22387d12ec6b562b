package dev.mayfly.server.cli;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file that {@code pidfile} names. Failing to write it is only a warning, because the stock
 * config file names one that only root may write.
 */
final class PidFile implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PidFile.class);

  private @Nullable Path written;

  PidFile(Config config) {
    String name = config.get(Settings.PIDFILE);
    if (!name.isEmpty()) {
      Path path = config.get(Settings.DIR).resolve(name);
      try {
        written = Files.writeString(path, ProcessHandle.current().pid() + "\n");
      } catch (IOException e) {
        log.warn("Failed to write the pid file: {}", e.toString());
      }
    }
  }

  @Override
  public void close() {
    try {
      if (written != null) {
        Files.deleteIfExists(written);
      }
    } catch (IOException e) {
      log.warn("Failed to remove the pid file: {}", e.toString());
    }
  }
}
