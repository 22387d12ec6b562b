package dev.mayfly.server.snapshot;

import static dev.mayfly.server.config.Types.yesOrNo;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Type;
import dev.mayfly.server.config.Types;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The settings of snapshots, beside {@code dir} and {@code save}. */
public final class SnapshotSettings {
  public static final Setting<String> DBFILENAME =
      Setting.of("dbfilename", fileName(), "dump.rdb", "The snapshot's name in `dir`.").protect();

  public static final Setting<Boolean> RDBCOMPRESSION =
      Setting.of(
          "rdbcompression", yesOrNo(), true, "Compress strings in snapshots and DUMP payloads.");

  public static final Setting<Boolean> STOP_WRITES_ON_BGSAVE_ERROR =
      Setting.of(
          "stop-writes-on-bgsave-error",
          yesOrNo(),
          true,
          "Refuse writes while there are save points and the last snapshot has failed.");

  /** Holds options of SHUTDOWN, in upper case. */
  public static final Setting<Set<String>> SHUTDOWN_ON_SIGTERM =
      Setting.of(
          "shutdown-on-sigterm",
          Types.words(
              "default, save, nosave",
              SnapshotSettings::shutdownOptions,
              options ->
                  options.stream()
                      .map(option -> option.toLowerCase(Locale.ROOT))
                      .sorted()
                      .toList()),
          Set.of("DEFAULT"),
          "Whether SIGTERM and Ctrl-C take a snapshot. By default they do if `save` has points.");

  private SnapshotSettings() {}

  private static Set<String> shutdownOptions(List<String> words) {
    Type<String> option =
        Types.choice(
            List.of("default", "save", "nosave", "now", "force", "safe", "failover"), word -> word);
    Set<String> options =
        words.stream()
            .map(word -> option.parse(List.of(word), "").toUpperCase(Locale.ROOT))
            .collect(Collectors.toUnmodifiableSet());
    if (options.containsAll(Set.of("SAVE", "NOSAVE"))) {
      throw new ConfigException("shutdown options SAVE and NOSAVE can't be used simultaneously");
    }
    return options;
  }

  /** A name that cannot lead out of {@code dir}. */
  public static Type<String> fileName() {
    return Types.word("file name", SnapshotSettings::requirePlain, name -> name);
  }

  private static String requirePlain(String name) {
    if (!name.matches("[^/\\\\\0]+") || name.matches("\\.\\.?")) {
      throw new ConfigException("argument can't be a path, just a filename");
    }
    return name;
  }
}
