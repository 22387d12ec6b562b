package dev.mayfly.server.replication;

import static dev.mayfly.server.TestServer.await;
import static dev.mayfly.server.rdb.Dataset.contents;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.rdb.Dataset;
import dev.mayfly.server.snapshot.Churn;
import dev.mayfly.testkit.Peer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReplicationTest {
  @TempDir Path dir;

  /** Ahead of the peers' clocks, so that they agree with Mayfly on which keys live. */
  private final AtomicLong nowMillis = new AtomicLong(System.currentTimeMillis() + 3_600_000);

  private final List<TestServer> servers = new ArrayList<>();

  @AfterEach
  void stopServers() {
    servers.reversed().forEach(TestServer::close);
  }

  private TestServer start(String... flags) {
    Stream<String> own =
        Stream.of("--dir", dir.toString(), "--appenddirname", "log" + servers.size());
    servers.add(
        new TestServer(
            () -> Instant.ofEpochMilli(nowMillis.get()),
            Stream.concat(own, Stream.of(flags)).toArray(String[]::new)));
    return servers.getLast();
  }

  private static TestServer follow(TestServer replica, int port) {
    assertThat(replica.call("REPLICAOF", "127.0.0.1", port)).isEqualTo("OK");
    await(() -> replica.info("master_link_status").equals("up"));
    return replica;
  }

  private static void awaitSameOffset(TestServer primary, TestServer replica) {
    await(() -> primary.info("master_repl_offset").equals(replica.info("master_repl_offset")));
  }

  @Test
  void aSnapshotAndTheStreamAfterItEqualThePrimary() {
    TestServer primary = start("--maxmemory", "3mb", "--maxmemory-policy", "allkeys-lru");
    TestServer replica = start("--threads", "1");
    TestServer chained = start();
    try (var churn = new Churn(primary.port())) {
      churn.await(100);
      follow(replica, primary.port());
      for (int step = 0; step < 12; step++) {
        nowMillis.addAndGet(150);
        churn.await(15);
        if (step == 3) {
          follow(chained, replica.port());
        } else if (step == 7) {
          primary.run("CONFIG SET repl-backlog-size 1gb");
          primary.run("CLIENT KILL TYPE replica");
        }
      }
    }
    var expected = contents(primary.connect());
    awaitSameOffset(primary, replica);
    awaitSameOffset(primary, chained);
    Dataset.assertSame(contents(replica.connect()), expected);
    Dataset.assertSame(contents(chained.connect()), expected);
    assertThat(List.of(primary.info("evicted_keys"), primary.info("expired_keys")))
        .doesNotContain("0");
    assertThat(List.of(primary.info("sync_full"), primary.info("sync_partial_ok")))
        .containsOnly("1");
    assertThat(replica.info("unexpected_error_replies")).isEqualTo("0");
    assertThat(primary.info("unexpected_error_replies")).isEqualTo("0");
  }

  @ParameterizedTest
  @EnumSource
  void mayflyFollowsAPeer(Peer peer) {
    String diskless = peer == Peer.VALKEY ? "yes" : "no";
    try (var primary =
            peer.start(
                "--repl-diskless-sync",
                diskless,
                "--repl-diskless-sync-delay",
                "0",
                "--requirepass",
                "secret");
        var client = RespClient.connect(primary.port())) {
      client.text("AUTH", "secret");
      Dataset.fill(client);
      Dataset.addFieldDeadlines(client);
      client.text("FUNCTION", "LOAD", Dataset.LIBRARY);
      TestServer replica =
          follow(start("--primaryauth", "secret", "--replica-read-only", "no"), primary.port());
      Dataset.assertSame(contents(replica.connect()), contents(client));
      assertThat(replica.run("FCALL answer 0")).isEqualTo(42L);

      replica.run("CLIENT KILL TYPE primary");
      client.text("FLUSHALL");
      Dataset.fill(client);
      Dataset.addFieldDeadlines(client);
      assertThat(client.number("WAIT", 1, 20_000)).isOne();
      Dataset.assertSame(contents(replica.connect()), contents(client));
      assertThat(client.text("INFO", "stats")).contains("sync_full:1\r");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPeerFollowsMayfly(Peer peer) {
    TestServer primary = start();
    RespClient ours = primary.connect();
    Dataset.fill(ours);
    try (var replica =
            peer.start(
                "--replicaof",
                "127.0.0.1",
                Integer.toString(primary.port()),
                "--propagation-error-behavior",
                "panic");
        var theirs = RespClient.connect(replica.port())) {
      // Redis cannot load a snapshot with field deadlines, so those come only in the stream.
      await(() -> theirs.text("INFO", "replication").contains("master_link_status:up"));
      try (var churn = new Churn(primary.port())) {
        churn.await(60);
        nowMillis.addAndGet(500);
        churn.await(30);
      }
      Dataset.addFieldDeadlines(ours);
      primary.server.catchUp();
      assertThat(ours.number("WAIT", 1, 0)).isOne();
      Dataset.assertSame(contents(theirs), contents(ours));
    }
  }

  @Test
  void aReplicaHidesDeadKeysUntilItsPrimaryDeletesThem() {
    TestServer primary = start();
    TestServer replica = new TestServer("--dir", dir.toString());
    servers.add(replica);
    follow(replica, primary.port());
    primary.run("SET key value PX 1000");
    primary.run("WAIT 1 0");
    replica.advance(2 * 3_600_000);

    assertThat(replica.run("GET key")).isNull();
    assertThat(replica.run("DBSIZE")).isEqualTo(1L);
    assertThat((String) replica.run("SET key other")).startsWith("-READONLY");
    primary.run("PERSIST key");
    primary.run("WAIT 1 0");
    assertThat(replica.run("GET key")).isEqualTo("value");
  }

  @Test
  void writesCanDependOnReplicasAndTheirDisks() {
    TestServer primary = start("--min-replicas-to-write", "1");
    assertThat((String) primary.run("SET a 1")).startsWith("-NOREPLICAS");
    TestServer replica =
        follow(start("--appendonly", "yes", "--appendfsync", "always"), primary.port());
    assertThat(primary.run("SET a 1")).isEqualTo("OK");
    assertThat(primary.run("WAITAOF 0 1 0")).isEqualTo(List.of(0L, 1L));

    RespClient waiter = primary.connect().send("WAIT", 2, 1000).flush();
    await(() -> primary.info("blocked_clients").equals("1"));
    nowMillis.addAndGet(1000);
    assertThat(waiter.read()).isEqualTo(1L);

    servers.removeLast();
    replica.close();
    assertThat(start("--appendonly", "yes").run("GET a")).isEqualTo("1");
  }

  @Test
  void losingReplicasStopsNoTransactionOrScriptHalfWay() {
    TestServer primary = start();
    String script = "redis.call('incr', 'a') return redis.call('incr', 'a')";
    List.of("MULTI", "CONFIG SET min-replicas-to-write 1", "INCR a").forEach(primary::run);
    primary.call("EVAL", script, 0);
    assertThat(primary.run("EXEC")).isEqualTo(List.of("OK", 1L, 3L));
    assertThat(primary.call("EVAL", script, 0)).asString().startsWith("-NOREPLICAS");
  }

  @Test
  void aFailoverKeepsEveryWriteAndNeedsNoFullSync() {
    TestServer first = start();
    TestServer second = follow(start(), first.port());
    RespClient blocked = first.connect().send("BLPOP", "nothing", 0).flush();
    RespClient writer = first.connect();
    await(() -> first.info("blocked_clients").equals("1"));
    assertThat(first.run("FAILOVER")).isEqualTo("OK");
    long written = 0;
    while (writer.call("INCR", "count") instanceof Long count) {
      written = count;
    }
    await(() -> "up".equals(first.info("master_link_status")));

    assertThat(blocked.read()).asString().startsWith("-UNBLOCKED");
    assertThat(second.run("INCR count")).isEqualTo(written + 1);
    assertThat(second.run("WAIT 1 0")).isEqualTo(1L);
    assertThat(first.run("GET count")).isEqualTo(Long.toString(written + 1));
    assertThat(second.info("sync_full")).isEqualTo("0");
  }

  @Test
  void aFailoverNeedsAReplicaThatCanAcknowledge() {
    TestServer primary = start();
    primary.connect().send("SYNC").flush();
    await(() -> primary.info("connected_slaves").equals("1"));
    assertThat(primary.run("FAILOVER")).isEqualTo("-ERR FAILOVER requires an online replica.");
    assertThat(primary.run("SET a 1")).isEqualTo("OK");
  }

  @Test
  void aFailoverAndAClientPauseEndApart() {
    TestServer primary = start();
    primary.connect().send("PSYNC", "?", -1).flush();
    await(() -> String.valueOf(primary.info("slave0")).contains("online"));
    primary.run("SET unacknowledged 1");
    assertThat(primary.run("FAILOVER")).isEqualTo("OK");
    primary.run("CLIENT UNPAUSE");
    RespClient writer = primary.connect().send("INCR", "count").flush();
    await(() -> primary.info("blocked_clients").equals("1"));
    assertThat(primary.info("paused_reason")).isEqualTo("failover_in_progress");

    primary.run("CLIENT PAUSE 1000 WRITE");
    assertThat(primary.run("FAILOVER ABORT")).isEqualTo("OK");
    assertThat(primary.info("paused_reason")).isEqualTo("client_pause");
    assertThat(primary.run("GET count")).isNull();
    primary.run("CLIENT UNPAUSE");
    assertThat(writer.read()).isEqualTo(1L);
  }

  @Test
  void aFailoverEndsWhenItsReplicaLeaves() {
    TestServer primary = start();
    RespClient replica = primary.connect().send("PSYNC", "?", -1).flush();
    await(() -> String.valueOf(primary.info("slave0")).contains("online"));
    assertThat(primary.run("FAILOVER")).isEqualTo("OK");
    assertThat(primary.info("master_failover_state")).isEqualTo("waiting-for-sync");
    replica.close();
    assertThat(primary.run("SET a 1")).isEqualTo("OK");
  }

  @Test
  void aReplicaCountsOnlyOnceItHasLoadedItsSnapshot() {
    TestServer primary = start();
    primary.run("SET earlier 1");
    RespClient replica = primary.connect().send("PSYNC", "?", -1).flush();
    await(() -> String.valueOf(primary.info("slave0")).contains("online"));
    assertThat(primary.run("WAIT 0 0")).isEqualTo(0L);
    replica.send("REPLCONF", "ACK", 0).flush();
    assertThat(primary.run("WAIT 1 0")).isEqualTo(1L);
  }

  @Test
  void rulesActOnAReplicaOnlyOnceItIsPromoted() {
    TestServer primary = start();
    TestServer replica = start();
    primary.call("CONFIG", "SET", "rule", "a: ttl 100s jitter 50% sliding expirelog gone");
    replica.call(
        "CONFIG", "SET", "rule", "a: ttl 7s maxttl 7s sliding expirelog own rule b: ttl 7s");
    primary.run("MSET a:early 1 b:early 1");
    follow(replica, primary.port());
    primary.run("MSET a:late 1 b:late 1");
    primary.run("SET a:brief 1 PX 10");
    nowMillis.addAndGet(30_000);
    primary.run("GET a:late");
    primary.server.catchUp();
    primary.run("WAIT 1 0");
    replica.run("GET a:early");
    for (String key : List.of("a:early", "a:late", "b:early", "b:late")) {
      assertThat(replica.call("PTTL", key)).as(key).isEqualTo(primary.call("PTTL", key));
    }
    assertThat(List.of(replica.run("XLEN gone"), replica.run("XLEN own"))).containsExactly(1L, 0L);

    replica.run("REPLICAOF NO ONE");
    replica.run("MSET a:new 1 b:late 2");
    assertThat(List.of(replica.run("TTL a:new"), replica.run("TTL b:late"))).containsOnly(7L);
    nowMillis.addAndGet(7001);
    replica.server.catchUp();
    assertThat(replica.run("XLEN own")).isEqualTo(1L);
  }

  @Test
  void aReplicaThatStopsReadingIsDropped() {
    TestServer primary =
        start("--repl-backlog-size", "64kb", "--client-output-buffer-limit", "replica 1mb 0 0");
    primary.connect().send("SYNC").flush();
    await(() -> String.valueOf(primary.info("slave0")).contains("online"));
    String value = "x".repeat(500_000);
    await(
        () ->
            primary.call("SET", "a", value).equals("OK")
                && primary.info("connected_slaves").equals("0"));
    primary.call("SET", "a", value);
    assertThat(Long.parseLong(primary.info("repl_backlog_histlen"))).isLessThan(200_000);
  }
}
