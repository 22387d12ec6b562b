package dev.mayfly.server.rdb;

import static dev.mayfly.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.OldRedis;
import dev.mayfly.testkit.ServerProcess;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The way in from older versions of Redis, and the way back to them. */
class OldRedisTest {
  @TempDir Path dir;

  private TestServer start(String... flags) {
    return new TestServer(InstantSource.system(), flags);
  }

  private static void fill(RespClient client, OldRedis version) {
    Dataset.fill(client);
    if (version.isAtLeast(OldRedis.V7_0)) {
      client.text("FUNCTION", "LOAD", "REPLACE", Dataset.LIBRARY);
    }
    if (version.isAtLeast(OldRedis.V7_4)) {
      Dataset.addFieldDeadlines(client);
    }
  }

  private static RespClient loaded(ServerProcess server) {
    RespClient client = RespClient.connect(server.port());
    await(() -> client.plain("PING").equals("PONG"));
    return client;
  }

  @ParameterizedTest
  @EnumSource
  void itsSnapshotLoadsWholeAndItLoadsOurs(OldRedis version) {
    String[] flags = {"--dir", dir.toString()};
    try (var old = version.start(flags);
        var theirs = loaded(old)) {
      fill(theirs, version);
      theirs.text("SAVE");
      try (var server = start(flags)) {
        RespClient ours = server.connect();
        assertSameData(ours, theirs, version);
        assertThat(ours.number("PEXPIRETIME", "timed")).isEqualTo(Dataset.FAR_MILLIS);
        removeWhatItCannotLoad(ours, version);
        ours.text("SAVE");
        try (var restarted = version.start(flags);
            var client = loaded(restarted)) {
          assertSameData(client, ours, version);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void itsLogLoadsWhole(OldRedis version) {
    String[] flags = {"--dir", dir.toString(), "--appendonly", "yes"};
    Map<String, Object> logged;
    try (var old = version.start(flags);
        var client = loaded(old)) {
      fill(client, version);
      client.text("BGREWRITEAOF");
      await(() -> client.text("INFO", "persistence").contains("aof_rewrite_in_progress:0"));
      changeByChance(client);
      logged = Dataset.basics(client);
    }
    try (var server = start(flags)) {
      Dataset.assertSame(Dataset.basics(server.connect()), logged);
    }
  }

  @ParameterizedTest
  @EnumSource
  void mayflyFollowsItAndTheyChangeRolesTwice(OldRedis version) {
    try (var old = version.start("--repl-diskless-sync-delay", "0");
        var theirs = loaded(old);
        var server = start("--dir", dir.toString())) {
      RespClient ours = server.connect();
      fill(theirs, version);
      ours.text("REPLICAOF", "127.0.0.1", old.port());
      awaitLink(ours);
      assertSameData(ours, theirs, version);
      theirs.text("FLUSHALL");
      fill(theirs, version);
      changeByChance(theirs);
      handOver(theirs, ours);
      assertThat(server.info("unexpected_error_replies")).isEqualTo("0");

      changeByChance(ours);
      handOver(ours, theirs);
      assertThat(server.info("sync_full")).isEqualTo("0");
    }
  }

  @ParameterizedTest
  @EnumSource
  void itTakesAFullSyncFromMayfly(OldRedis version) {
    try (var server = start("--dir", dir.toString())) {
      RespClient ours = server.connect();
      fill(ours, version);
      removeWhatItCannotLoad(ours, version);
      try (var old = version.start("--replicaof", "127.0.0.1", Integer.toString(server.port()));
          var theirs = RespClient.connect(old.port())) {
        awaitLink(theirs);
        assertSameData(theirs, ours, version);
      }
    }
  }

  /** Compares as much as that version can tell. */
  private static void assertSameData(RespClient actual, RespClient expected, OldRedis version) {
    Dataset.assertSame(Dataset.basics(actual), Dataset.basics(expected));
    if (version.isAtLeast(OldRedis.V7_0)) {
      assertThat(actual.plain("FUNCTION", "LIST")).asString().contains("answer");
      if (expected.number("EXISTS", "stream") == 1) {
        assertThat(Dataset.stream(actual, "stream")).isEqualTo(Dataset.stream(expected, "stream"));
      }
    }
    if (version.isAtLeast(OldRedis.V7_4)) {
      for (String key : List.of("hash", "large hash")) {
        assertThat(Dataset.hash(actual, key)).isEqualTo(Dataset.hash(expected, key));
      }
    }
  }

  private static void removeWhatItCannotLoad(RespClient mayfly, OldRedis version) {
    mayfly.number(
        "XDEL", "wide stream", "16378-0"); // they and Valkey 9 pack this length differently
    mayfly.list("HPERSIST", "hash", "FIELDS", 2, "text", 12);
    mayfly.list("HPERSIST", "large hash", "FIELDS", 2, "field1", "field9");
    if (!version.isAtLeast(OldRedis.V7_2)) {
      mayfly.number("DEL", "stream", "wide stream", "empty stream", "late stream");
    }
  }

  /** Commands that each version passes on in its own words. */
  private static void changeByChance(RespClient server) {
    for (String command :
        List.of(
            "SETEX brief 7000 v",
            "SET brief w EX 8000 GET",
            "GETEX brief PX 9000000",
            "EXPIRE list 7000",
            "INCRBYFLOAT fraction 0.1",
            "HINCRBYFLOAT hash fraction 0.1",
            "SPOP mixed 2",
            "BZPOPMIN ranks 0",
            "BLMOVE list moved LEFT RIGHT 0",
            "XADD stream MAXLEN ~ 300 * f v",
            "XREADGROUP GROUP workers dave COUNT 2 STREAMS stream >",
            "XAUTOCLAIM stream workers erin 0 100 COUNT 1",
            "EVAL return(redis.call('spop','numbers')) 0")) {
      assertThat(String.valueOf(server.plain((Object[]) command.split(" ", -1))))
          .as(command)
          .doesNotMatch("-[A-Z].*");
    }
  }

  private static void handOver(RespClient primary, RespClient replica) {
    await(() -> primary.text("INFO", "replication").contains("state=online"));
    assertThat(primary.number("WAIT", 1, 20_000)).isOne();
    Dataset.assertSame(Dataset.basics(replica), Dataset.basics(primary));
    assertThat(primary.text("FAILOVER")).isEqualTo("OK");
    awaitLink(primary);
    assertThat(replica.text("INFO", "replication")).contains("role:master");
  }

  private static void awaitLink(RespClient replica) {
    await(() -> replica.text("INFO", "replication").contains("master_link_status:up"));
  }
}
