package dev.mayfly.bench;

import dev.mayfly.testkit.Peer;
import java.nio.file.Path;
import java.util.Locale;

/** A server under measurement. */
public enum Contender {
  MAYFLY,
  VALKEY,
  REDIS;

  /** The system property that names the program which starts Mayfly. */
  static final String LAUNCHER_PROPERTY = "bench.launcher";

  public String product() {
    return name().toLowerCase(Locale.ROOT);
  }

  Path program() {
    return switch (this) {
      case MAYFLY -> Path.of(System.getProperty(LAUNCHER_PROPERTY, "./mayfly"));
      case VALKEY -> Peer.VALKEY.program("server");
      case REDIS -> Peer.REDIS.program("server");
    };
  }
}
