package dev.mayfly.bench.soak;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Templates;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Takes snapshots, rewrites the log, breaks the replica's link and changes settings, in turn. */
record Operator(Subject primary, Subject replica, long restMillis) implements Workload {
  private static final Pattern UNDER_WAY = Pattern.compile("already in progress");
  private static final Templates CHORES =
      new Templates(
          """
          {SWAPDB 1 2|SELECT {1|2};FLUSHDB {ASYNC|SYNC};SELECT 0|SCRIPT FLUSH}
          CONFIG SET maxmemory-policy allkeys-{adaptive|lru|lfu|random}
          CONFIG SET appendfsync {no|everysec}
          {CLIENT LIST|INFO everything|MEMORY STATS|RULE STATS|SLOWLOG GET|CLIENT PAUSE 20 WRITE}
          """);

  /** What the run must have caused for its checks to mean anything. */
  private static final List<String> EVENTS =
      List.of(
          "expired_keys",
          "expired_fields",
          "evicted_keys",
          "expirelog_entries_added",
          "rdb_saves",
          "aof_rewrites",
          "sync_full",
          "sync_partial_ok",
          "client_output_buffer_limit_disconnections");

  @Override
  public void start(RespClient unused, Crew crew) {
    crew.hire("operator", primary.port(), restMillis, (client, _) -> makeRound(client, crew));
    crew.hire("janitor", primary.port(), restMillis, Operator::doChore);
  }

  @Override
  public void finish(RespClient unused) {
    Info info = primary.info();
    for (String event : EVENTS) {
      System.out.printf("%s: %,d%n", event, info.number(event));
      Fault.require(info.number(event) > 0, "the run caused no %s", event);
    }
  }

  private static void doChore(RespClient client, Random random) {
    Commands.run(client, CHORES.draw(random));
  }

  private void makeRound(RespClient client, Crew crew) {
    for (String command : List.of("BGSAVE SCHEDULE", "BGREWRITEAOF")) {
      Commands.run(client, command, UNDER_WAY);
      Patience.rest(restMillis, crew::isOver);
    }
    replica.awaitLink();
    long syncs = syncs();
    Commands.run(client, "CLIENT KILL TYPE replica");
    Patience.await("the replica to come back", () -> syncs() > syncs);
    Patience.rest(restMillis, crew::isOver);
    if (!crew.isOver()) {
      replica.awaitLink();
      replica.run("REPLICAOF NO ONE;SET astray 1;REPLICAOF 127.0.0.1 " + primary.port());
    }
  }

  private long syncs() {
    Info info = primary.info();
    return info.number("sync_full") + info.number("sync_partial_ok");
  }
}
