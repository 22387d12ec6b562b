package dev.mayfly.server.replication;

import static dev.mayfly.server.config.Types.integer;
import static dev.mayfly.server.config.Types.size;
import static dev.mayfly.server.config.Types.text;
import static dev.mayfly.server.config.Types.yesOrNo;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;
import java.util.List;
import java.util.Optional;

/** The settings of replication. */
public final class ReplicationSettings {
  public record Address(String host, int port) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  static final int MAX_PORT = 65535;
  private static final int MAX = Integer.MAX_VALUE;

  public static final Setting<Optional<Address>> REPLICAOF =
      Setting.of(
              "replicaof",
              Types.words("host and port", ReplicationSettings::parse, ReplicationSettings::words),
              Optional.empty(),
              "The primary to follow. The command REPLICAOF changes it.")
          .alias("slaveof")
          .immutable();

  public static final Setting<String> PRIMARYAUTH =
      Setting.of("primaryauth", text(), "", "The password that a replica gives to its primary.")
          .alias("masterauth");

  public static final Setting<String> PRIMARYUSER =
      Setting.of("primaryuser", text(), "", "The user that goes with `primaryauth`.")
          .alias("masteruser");

  public static final Setting<Boolean> REPLICA_READ_ONLY =
      Setting.of("replica-read-only", yesOrNo(), true, "A replica refuses writes from clients.")
          .alias("slave-read-only");

  public static final Setting<Boolean> REPLICA_SERVE_STALE_DATA =
      Setting.of(
              "replica-serve-stale-data",
              yesOrNo(),
              true,
              "A replica answers while its primary is out of reach.")
          .alias("slave-serve-stale-data");

  public static final Setting<Integer> REPLICA_PRIORITY =
      Setting.of(
              "replica-priority",
              integer(0, MAX),
              100,
              "Sentinel promotes the replica with the lowest, but never one with 0.")
          .alias("slave-priority");

  public static final Setting<Boolean> REPLICA_ANNOUNCED =
      Setting.of("replica-announced", yesOrNo(), true, "Sentinel tells clients of this replica.");

  public static final Setting<String> REPLICA_ANNOUNCE_IP =
      Setting.of(
              "replica-announce-ip",
              text(),
              "",
              "The address that the primary reports for this replica.")
          .alias("slave-announce-ip");

  public static final Setting<Integer> REPLICA_ANNOUNCE_PORT =
      Setting.of(
              "replica-announce-port",
              integer(0, MAX_PORT),
              0,
              "The port that the primary reports for this replica. 0 is its own.")
          .alias("slave-announce-port");

  public static final Setting<Long> REPL_BACKLOG_SIZE =
      Setting.of(
          "repl-backlog-size",
          size(1, Long.MAX_VALUE),
          10L << 20,
          "How far behind a returning replica may be without a full sync.");

  public static final Setting<Integer> REPL_BACKLOG_TTL =
      Setting.of(
          "repl-backlog-ttl",
          integer(0, MAX),
          3600,
          "Seconds without a replica before a primary drops its backlog. 0 never does.");

  public static final Setting<Integer> REPL_TIMEOUT =
      Setting.of(
          "repl-timeout",
          integer(1, MAX),
          60,
          "Seconds of silence after which either side drops the link.");

  public static final Setting<Integer> REPL_PING_REPLICA_PERIOD =
      Setting.of(
              "repl-ping-replica-period", integer(1, MAX), 10, "Seconds between a primary's pings.")
          .alias("repl-ping-slave-period");

  public static final Setting<Integer> MIN_REPLICAS_TO_WRITE =
      Setting.of(
              "min-replicas-to-write",
              integer(0, MAX),
              0,
              "A primary refuses writes with fewer good replicas than this.")
          .alias("min-slaves-to-write");

  public static final Setting<Integer> MIN_REPLICAS_MAX_LAG =
      Setting.of(
              "min-replicas-max-lag",
              integer(0, MAX),
              10,
              "A good replica has answered within this many seconds.")
          .alias("min-slaves-max-lag");

  public static final Setting<Integer> SHUTDOWN_TIMEOUT =
      Setting.of(
          "shutdown-timeout",
          integer(0, MAX),
          10,
          "Seconds that a shutdown waits for replicas to get the last writes.");

  private ReplicationSettings() {}

  private static Optional<Address> parse(List<String> words) {
    if (words.isEmpty() || String.join(" ", words).equalsIgnoreCase("no one")) {
      return Optional.empty();
    }
    if (words.size() != 2) {
      throw new ConfigException("wrong number of arguments");
    }
    return Optional.of(
        new Address(words.getFirst(), integer(0, MAX_PORT).parse(words.subList(1, 2), 0)));
  }

  private static List<String> words(Optional<Address> primary) {
    return primary
        .map(address -> List.of(address.host, Integer.toString(address.port)))
        .orElse(List.of());
  }
}
