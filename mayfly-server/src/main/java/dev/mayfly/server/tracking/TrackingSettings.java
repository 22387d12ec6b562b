package dev.mayfly.server.tracking;

import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;

/** The settings of client-side caching. */
public final class TrackingSettings {
  public static final Setting<Long> TRACKING_TABLE_MAX_KEYS =
      Setting.of(
          "tracking-table-max-keys",
          Types.longInteger(0, Long.MAX_VALUE),
          1_000_000L,
          "How many keys are remembered for tracking clients. Beyond it some are invalidated; 0 is no limit.");

  private TrackingSettings() {}
}
