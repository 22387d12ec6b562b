package dev.mayfly.testkit;

import java.nio.file.Path;

/** A server that Mayfly is compared with, in the version that it is compared with. */
public enum Peer {
  VALKEY("valkey", "9.1"),
  REDIS("redis", "8.8");

  private final String product;
  private final String version;

  Peer(String product, String version) {
    this.product = product;
    this.version = version;
  }

  /**
   * The path of one of the peer's programs, such as "server", "cli" or "sentinel". Where the peer
   * is not installed the calling test is skipped, or in CI, fails.
   */
  public Path program(String name) {
    return new Release(product, version, product).program(name);
  }

  /** Starts the peer on a free port, in a scratch folder, with no save points. */
  public ServerProcess start(String... flags) {
    return ServerProcess.start(program("server"), flags);
  }
}
