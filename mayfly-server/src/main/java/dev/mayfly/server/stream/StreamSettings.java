package dev.mayfly.server.stream;

import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;

/** The settings of streams. */
public final class StreamSettings {
  public static final Setting<Long> NODE_MAX_ENTRIES =
      Setting.of(
          "stream-node-max-entries",
          Types.longInteger(0, Long.MAX_VALUE),
          (long) StreamValue.DEFAULT_NODE_ENTRIES,
          "The most entries in a node of a stream, which `~` trims whole. 0 is as many as fit.");

  private StreamSettings() {}

  /** The most entries that a node takes. */
  public static int nodeEntries(Config config) {
    long entries = config.get(NODE_MAX_ENTRIES);
    return entries == 0 ? Integer.MAX_VALUE : (int) Math.min(entries, Integer.MAX_VALUE);
  }
}
