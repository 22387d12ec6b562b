package dev.mayfly.server.monitoring;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;
import java.math.BigDecimal;
import java.util.List;

/** The settings of the admin port, the command logs and the latency monitor. */
public final class MonitoringSettings {
  public static final Setting<Integer> ADMIN_PORT =
      Setting.of(
              "admin-port",
              Types.integer(0, 65535),
              0,
              "The HTTP port of the dashboard, `/metrics` and `/healthz`, or 0 for none.")
          .immutable();

  public static final Setting<String> ADMIN_BIND =
      Setting.of(
              "admin-bind",
              Types.text(),
              "127.0.0.1",
              "The address that the admin port listens on; `*` is all of them.")
          .immutable();

  public static final Setting<Long> SLOWER_THAN =
      threshold(
              "commandlog-execution-slower-than",
              10_000,
              "Log commands that take this many microseconds, or with -1, none.")
          .alias("slowlog-log-slower-than");

  public static final Setting<Long> SLOW_LENGTH =
      length("commandlog-slow-execution-max-len", "slow commands").alias("slowlog-max-len");

  public static final Setting<Long> REQUEST_LARGER_THAN =
      threshold(
          "commandlog-request-larger-than",
          1 << 20,
          "Log requests of this many bytes, or with -1, none.");

  public static final Setting<Long> REQUEST_LENGTH =
      length("commandlog-large-request-max-len", "large requests");

  public static final Setting<Long> REPLY_LARGER_THAN =
      threshold(
          "commandlog-reply-larger-than",
          1 << 20,
          "Log commands with a reply of this many bytes, or with -1, none.");

  public static final Setting<Long> REPLY_LENGTH =
      length("commandlog-large-reply-max-len", "large replies");

  public static final Setting<Long> LATENCY_THRESHOLD =
      Setting.of(
          "latency-monitor-threshold",
          Types.longInteger(0, Long.MAX_VALUE),
          0L,
          "Keep a history of commands that take this many milliseconds, or with 0, none.");

  public static final Setting<Boolean> LATENCY_TRACKING =
      Setting.of(
          "latency-tracking",
          Types.yesOrNo(),
          true,
          "Keep a histogram of each command's durations.");

  public static final Setting<List<String>> PERCENTILES =
      Setting.of(
          "latency-tracking-info-percentiles",
          Types.words("percentile ...", MonitoringSettings::parsePercentiles, words -> words),
          List.of("50", "99", "99.9"),
          "The percentiles that `INFO latencystats` shows.");

  private MonitoringSettings() {}

  private static Setting<Long> threshold(String name, long usual, String doc) {
    return Setting.of(name, Types.longInteger(-1, Long.MAX_VALUE), usual, doc);
  }

  private static Setting<Long> length(String name, String ofWhat) {
    return Setting.of(
        name, Types.longInteger(0, Long.MAX_VALUE), 128L, "How many " + ofWhat + " to keep.");
  }

  private static List<String> parsePercentiles(List<String> words) {
    return words.stream()
        .filter(word -> !word.isEmpty())
        .map(MonitoringSettings::percentile)
        .toList();
  }

  private static String percentile(String word) {
    double percent;
    try {
      percent = Double.parseDouble(word);
    } catch (NumberFormatException _) {
      throw new ConfigException("Invalid latency-tracking-info-percentiles parameters");
    }
    if (!(percent >= 0 && percent <= 100)) {
      throw new ConfigException(
          "latency-tracking-info-percentiles parameters should sit between [0.0,100.0]");
    }
    return BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString();
  }
}
