package dev.mayfly.testkit;

/**
 * The versions of Redis that people move from, beside the {@link Peer}s. Each has its own formats.
 */
public enum OldRedis {
  V6_2("6.2"),
  V7_0("7.0"),
  V7_2("7.2"),
  V7_4("7.4");

  private final String version;

  OldRedis(String version) {
    this.version = version;
  }

  public boolean isAtLeast(OldRedis other) {
    return compareTo(other) >= 0;
  }

  /** See {@link Peer#start} and {@link Peer#program}. */
  public ServerProcess start(String... flags) {
    Release release = new Release("redis", version, "redis-" + version);
    return ServerProcess.start(release.program("server"), flags);
  }
}
