package dev.mayfly.server.config;

import static dev.mayfly.server.config.Types.choice;
import static dev.mayfly.server.config.Types.directory;
import static dev.mayfly.server.config.Types.integer;
import static dev.mayfly.server.config.Types.longInteger;
import static dev.mayfly.server.config.Types.size;
import static dev.mayfly.server.config.Types.text;
import static dev.mayfly.server.config.Types.words;
import static dev.mayfly.server.config.Types.yesOrNo;

import dev.mayfly.engine.evict.EvictionPolicy;
import java.nio.file.Path;
import java.util.List;

/**
 * The core's settings. A constant here, or in another class that {@link Catalog} lists, is all that
 * a setting needs to be a flag, a directive, a CONFIG parameter and a row of the manual.
 */
public final class Settings {
  private static final int MAX_INT = Integer.MAX_VALUE;
  private static final long MAX_LONG = Long.MAX_VALUE;
  private static final long MEGABYTE = 1 << 20;

  public static final Setting<Integer> PORT =
      Setting.of(
              "port",
              integer(0, 65535),
              6379,
              "The TCP port. 0 takes any free one, or none if `tls-port` or `unixsocket` is set.")
          .immutable();

  public static final Setting<List<String>> BIND =
      Setting.of(
              "bind",
              words("addresses"),
              List.of("127.0.0.1", "-::1"),
              "The addresses to listen on. `*` and `::*` mean all; one after `-` may be absent.")
          .immutable();

  public static final Setting<Integer> THREADS =
      Setting.of(
              "threads",
              integer(1, 256),
              Math.min(256, Runtime.getRuntime().availableProcessors()),
              "The number of event loops. Each one executes commands.")
          .defaultIs("one per core")
          .immutable();

  public static final Setting<Integer> DATABASES =
      Setting.of("databases", integer(1, 1 << 16), 16, "How many databases SELECT can choose from.")
          .immutable();

  public static final Setting<Boolean> PROTECTED_MODE =
      Setting.of(
          "protected-mode",
          yesOrNo(),
          true,
          "While there is no password, serve only clients on loopback.");

  public static final Setting<String> REQUIREPASS =
      Setting.of("requirepass", text(), "", "The password of the [default user](acl.md).");

  public static final Setting<Permission> ENABLE_PROTECTED_CONFIGS =
      Setting.of(
              "enable-protected-configs",
              choice(Permission.class),
              Permission.NO,
              "Who may CONFIG SET the protected settings, which name files.")
          .immutable();

  public static final Setting<Integer> TIMEOUT =
      Setting.of(
          "timeout",
          integer(0, MAX_INT),
          0,
          "Close a client after this many idle seconds. 0 never does.");

  public static final Setting<Integer> TCP_KEEPALIVE =
      Setting.of(
          "tcp-keepalive",
          integer(0, MAX_INT),
          300,
          "Seconds of silence before a keepalive probe. 0 sends none.");

  public static final Setting<Integer> TCP_BACKLOG =
      Setting.of(
              "tcp-backlog",
              integer(0, MAX_INT),
              511,
              "How many connections may wait to be accepted.")
          .immutable();

  public static final Setting<Integer> MAXCLIENTS =
      Setting.of(
          "maxclients", integer(1, MAX_INT), 10_000, "How many clients may be connected at once.");

  public static final Setting<Long> MAXMEMORY =
      Setting.of(
          "maxmemory", size(0, MAX_LONG), 0L, "The most memory that data may take. 0 is no limit.");

  public static final Setting<EvictionPolicy> MAXMEMORY_POLICY =
      Setting.of(
          "maxmemory-policy",
          choice(EvictionPolicy.class),
          EvictionPolicy.NOEVICTION,
          "Which keys make room at `maxmemory`.");

  public static final Setting<Integer> MAXMEMORY_SAMPLES =
      Setting.of(
          "maxmemory-samples",
          integer(1, 64),
          5,
          "How many keys are compared to choose one to evict.");

  public static final Setting<Integer> LFU_LOG_FACTOR =
      Setting.of(
          "lfu-log-factor",
          integer(0, MAX_INT),
          10,
          "The higher it is, the more hits it takes to raise a key's LFU counter.");

  public static final Setting<Integer> LFU_DECAY_TIME =
      Setting.of(
          "lfu-decay-time",
          integer(0, MAX_INT),
          1,
          "Idle minutes for each step that a key's LFU counter falls. 0 never lowers it.");

  public static final Setting<ClientMemoryLimit> MAXMEMORY_CLIENTS =
      Setting.of(
          "maxmemory-clients",
          ClientMemoryLimit.TYPE,
          ClientMemoryLimit.DEFAULT,
          "The cap on all clients' buffers, past which the largest is dropped. 0 means 2 GB, or 3/4 of the Java heap if that is less.");

  public static final Setting<OutputLimits> CLIENT_OUTPUT_BUFFER_LIMIT =
      Setting.of(
          "client-output-buffer-limit",
          OutputLimits.TYPE,
          OutputLimits.DEFAULT,
          "Drop a client whose unread replies pass the hard size, or stay over the soft one.");

  public static final Setting<Long> CLIENT_QUERY_BUFFER_LIMIT =
      Setting.of(
          "client-query-buffer-limit",
          size(MEGABYTE, MAX_LONG),
          1024 * MEGABYTE,
          "Drop a client whose requests not yet run pass this size.");

  public static final Setting<Long> PROTO_MAX_BULK_LEN =
      Setting.of(
          "proto-max-bulk-len",
          size(MEGABYTE, MAX_LONG),
          512 * MEGABYTE,
          "The longest argument or string value.");

  public static final Setting<Long> BUSY_REPLY_THRESHOLD =
      Setting.of(
              "busy-reply-threshold",
              longInteger(0, MAX_LONG),
              5000L,
              "Milliseconds that a script may run before other clients are answered BUSY.")
          .alias("lua-time-limit");

  public static final Setting<KeyspaceEvents> NOTIFY_KEYSPACE_EVENTS =
      Setting.of(
          "notify-keyspace-events",
          KeyspaceEvents.TYPE,
          KeyspaceEvents.NONE,
          "Which changes are published, such as `Ex` for expired keys.");

  public static final Setting<Boolean> IMPORT_MODE =
      Setting.of(
          "import-mode",
          yesOrNo(),
          false,
          "Remove no keys, while a [tool copies them in](replication.md#copying-with-a-tool).");

  public static final Setting<String> AVAILABILITY_ZONE =
      Setting.of(
          "availability-zone",
          text(),
          "",
          "What `HELLO` and `INFO` tell clients that prefer a server nearby.");

  public static final Setting<Path> DIR =
      Setting.of(
              "dir",
              directory(),
              Path.of("").toAbsolutePath(),
              "Where files with relative names are kept.")
          .defaultIs("the working directory")
          .protect();

  public static final Setting<List<SavePoint>> SAVE =
      Setting.of(
          "save",
          SavePoint.LIST,
          List.of(new SavePoint(3600, 1), new SavePoint(300, 100), new SavePoint(60, 10_000)),
          "Take a snapshot after so many seconds if so many keys changed. Directives add up.");

  public static final Setting<LogLevel> LOGLEVEL =
      Setting.of(
          "loglevel",
          choice(LogLevel.class),
          LogLevel.NOTICE,
          "The least important messages that are logged.");

  public static final Setting<String> LOGFILE =
      Setting.of("logfile", text(), "", "The file that the log is appended to.")
          .defaultIs("standard output")
          .immutable();

  public static final Setting<String> PIDFILE =
      Setting.of("pidfile", text(), "", "A file that holds the process id while the server runs.")
          .immutable();

  public static final Setting<Boolean> DAEMONIZE =
      Setting.of(
              "daemonize",
              yesOrNo(),
              false,
              "Go on in the background once the server is listening.")
          .immutable();

  private Settings() {}
}
