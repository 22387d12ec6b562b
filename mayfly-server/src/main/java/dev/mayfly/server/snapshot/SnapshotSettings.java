package dev.mayfly.server.snapshot;

import static dev.mayfly.server.config.Types.yesOrNo;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Type;
import dev.mayfly.server.config.Types;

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

  private SnapshotSettings() {}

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
