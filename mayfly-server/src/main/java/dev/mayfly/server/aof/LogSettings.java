package dev.mayfly.server.aof;

import static dev.mayfly.server.config.Types.choice;
import static dev.mayfly.server.config.Types.integer;
import static dev.mayfly.server.config.Types.size;
import static dev.mayfly.server.config.Types.yesOrNo;
import static dev.mayfly.server.snapshot.SnapshotSettings.fileName;

import dev.mayfly.server.config.Setting;

/** The settings of the append-only log. */
public final class LogSettings {
  public enum Fsync {
    EVERYSEC,
    ALWAYS,
    NO
  }

  public static final Setting<Boolean> APPENDONLY =
      Setting.of("appendonly", yesOrNo(), false, "Log every change, and start from the log.");

  public static final Setting<Fsync> APPENDFSYNC =
      Setting.of(
          "appendfsync",
          choice(Fsync.class),
          Fsync.EVERYSEC,
          "When the log is synced to the disk.");

  public static final Setting<String> APPENDDIRNAME =
      Setting.of("appenddirname", fileName(), "appendonlydir", "The log's directory in `dir`.")
          .immutable();

  public static final Setting<String> APPENDFILENAME =
      Setting.of(
              "appendfilename",
              fileName(),
              "appendonly.aof",
              "How the names of the log's files begin.")
          .immutable();

  public static final Setting<Boolean> AOF_LOAD_TRUNCATED =
      Setting.of(
          "aof-load-truncated",
          yesOrNo(),
          true,
          "Drop a torn last record instead of refusing to start.");

  public static final Setting<Integer> AUTO_AOF_REWRITE_PERCENTAGE =
      Setting.of(
          "auto-aof-rewrite-percentage",
          integer(0, Integer.MAX_VALUE),
          100,
          "Rewrite the log once it has grown by this much. 0 never does.");

  public static final Setting<Long> AUTO_AOF_REWRITE_MIN_SIZE =
      Setting.of(
          "auto-aof-rewrite-min-size",
          size(0, Long.MAX_VALUE),
          64L << 20,
          "A smaller log is not rewritten unasked.");

  private LogSettings() {}
}
