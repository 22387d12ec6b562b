package dev.mayfly.server.rules;

import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;
import java.util.List;

/** The settings of lifetime rules. */
public final class RuleSettings {
  public static final Setting<List<Rule>> RULE =
      Setting.of(
          "rule",
          new RuleList(),
          List.of(),
          "A [lifetime rule](rules.md) for the keys under a prefix. Repeat it for each prefix.");

  public static final Setting<Long> EXPIRELOG_MAX_BYTES =
      Setting.of(
          "expirelog-max-bytes",
          Types.size(0, Long.MAX_VALUE),
          0L,
          "The size at which an [expiry log](expiry-log.md) drops its oldest entries. 0 is 64mb, or a"
              + " quarter of `maxmemory` if that is less.");

  public static final Setting<Long> EXPIRELOG_MAX_VALUE =
      Setting.of(
          "expirelog-max-value",
          Types.size(0, 1 << 20),
          4096L,
          "The longest expired string whose value goes into an expiry log.");

  private RuleSettings() {}
}
