package dev.mayfly.server.config;

/** The cap on all clients' buffers together: so many bytes, or a percentage of maxmemory. */
public record ClientMemoryLimit(long amount, boolean isPercent) {
  static final ClientMemoryLimit DEFAULT = new ClientMemoryLimit(0, false);
  static final Type<ClientMemoryLimit> TYPE =
      Types.word(
          "size, or a percentage of maxmemory",
          ClientMemoryLimit::parse,
          limit -> limit.amount + (limit.isPercent ? "%" : ""));

  /**
   * Below what the JVM allows for buffers, so that the worst client goes and not the next to ask.
   */
  private static final long GENEROUS_BYTES =
      Math.min(2L << 30, Runtime.getRuntime().maxMemory() / 4 * 3);

  /** A lower cap would drop even the client that comes to raise it. */
  private static final long LEAST_BYTES = 128 << 10;

  /** The cap in bytes. There always is one. */
  public long bytes(long maxmemory) {
    long bytes = isPercent ? maxmemory / 100 * amount + maxmemory % 100 * amount / 100 : amount;
    return bytes == 0 ? GENEROUS_BYTES : Math.max(bytes, LEAST_BYTES);
  }

  private static ClientMemoryLimit parse(String word) {
    if (word.matches("\\d{1,18}%")) {
      long percent = Long.parseLong(word, 0, word.length() - 1, 10);
      if (percent > 100) {
        throw new ConfigException("percentage argument must be less or equal to 100");
      }
      return new ClientMemoryLimit(percent, percent > 0);
    }
    try {
      return new ClientMemoryLimit(Types.parseSize(word), false);
    } catch (ConfigException e) {
      throw new ConfigException("argument must be a memory or percent value", e);
    }
  }
}
