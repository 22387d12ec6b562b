package dev.mayfly.bench;

import dev.mayfly.testkit.Peer;
import java.nio.file.Path;
import java.util.Locale;

/** A server under measurement. */
public enum Contender {
  MAYFLY,
  VALKEY,
  REDIS;

  public String product() {
    return name().toLowerCase(Locale.ROOT);
  }

  Path program() {
    return switch (this) {
      case MAYFLY -> Path.of("mayfly").toAbsolutePath();
      case VALKEY -> Peer.VALKEY.program("server");
      case REDIS -> Peer.REDIS.program("server");
    };
  }
}
