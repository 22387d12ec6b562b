package dev.mayfly.server.aof;

import static dev.mayfly.server.TestServer.await;
import static dev.mayfly.server.rdb.Dataset.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.rdb.Dataset;
import dev.mayfly.server.snapshot.Churn;
import dev.mayfly.testkit.Peer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AppendOnlyLogTest {
  private static final String SET_A = "*3\r\n$3\r\nSET\r\n$1\r\na\r\n$1\r\n1\r\n";

  @TempDir Path dir;
  private final AtomicLong nowMillis = new AtomicLong(System.currentTimeMillis());

  private TestServer start(String appendonly) {
    return new TestServer(
        () -> Instant.ofEpochMilli(nowMillis.get()),
        "--dir",
        dir.toString(),
        "--appendonly",
        appendonly);
  }

  private Path increment() {
    return dir.resolve("appendonlydir/appendonly.aof.1.incr.aof");
  }

  private static void awaitRewrite(TestServer server) {
    await(
        () ->
            server.info("aof_rewrite_scheduled").equals("0")
                && server.info("aof_rewrite_in_progress").equals("0"));
  }

  @Test
  void aLogBegunAndRewrittenUnderWritesGivesTheSameKeys() throws IOException {
    Map<String, Object> before;
    try (var server = start("no")) {
      try (var churn = new Churn(server.port())) {
        for (String step : List.of("CONFIG SET appendonly yes", "BGREWRITEAOF", "BGREWRITEAOF")) {
          churn.await(20);
          server.run(step);
          nowMillis.addAndGet(300);
          awaitRewrite(server);
        }
        nowMillis.addAndGet(300);
        churn.await(20);
      }
      before = contents(server.connect());
    }
    try (var server = start("yes");
        var files = Files.list(dir.resolve("appendonlydir"))) {
      Dataset.assertSame(contents(server.connect()), before);
      assertThat(
              files
                  .map(file -> file.getFileName().toString())
                  .filter(name -> !name.startsWith(".")))
          .containsOnly(
              "appendonly.aof.manifest", "appendonly.aof.3.base.rdb", "appendonly.aof.3.incr.aof");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPeersLogLoadsAndThePeerLoadsOurs(Peer peer) {
    String[] flags = {
      "--dir", dir.toString(), "--appendonly", "yes", "--aof-timestamp-enabled", "yes"
    };
    Map<String, Object> expected;
    try (var other = peer.start(flags);
        var client = RespClient.connect(other.port())) {
      Dataset.fill(client);
      Dataset.addFieldDeadlines(client);
      expected = contents(client);
    }
    nowMillis.set(System.currentTimeMillis()); // XCLAIM takes no delivery time from the future
    try (var server = start("yes")) {
      RespClient client = server.connect();
      Dataset.assertSame(contents(client), expected);
      client.text("FLUSHALL");
      Dataset.fill(client);
      Dataset.addFieldDeadlines(client);
      expected = contents(client);
    }
    try (var other = peer.start(flags);
        var client = RespClient.connect(other.port())) {
      await(() -> client.plain("PING").equals("PONG"));
      Dataset.assertSame(contents(client), expected);
    }
  }

  @Test
  void aKeyWhoseDeadlineWasExtendedSurvivesALateReplay() {
    try (var server = start("yes")) {
      server.run("SET extended v PX 100");
      server.run("BGREWRITEAOF");
      awaitRewrite(server);
      server.run("PEXPIRE extended 5000");
      server.run("SET brief 1 PX 100");
      server.run("INCR brief");
    }
    nowMillis.addAndGet(1000);
    try (var server = start("yes")) {
      assertThat(List.of(server.run("PTTL extended"), server.run("PTTL brief")))
          .containsExactly(4000L, -2L);
    }
  }

  @Test
  void aTornTransactionIsDroppedWhole() throws IOException {
    start("yes").close();
    String transaction = "*1\r\n$5\r\nMULTI\r\n" + SET_A.replace('a', 'b') + "*1\r\n$4\r\nEXEC\r\n";
    for (int length = 1; length < transaction.length(); length += 6) {
      Files.writeString(increment(), SET_A + transaction.substring(0, length));
      try (var server = start("yes")) {
        assertThat(server.run("MGET a b")).isEqualTo(Arrays.asList("1", null));
      }
      assertThat(increment()).hasContent(SET_A);
      assertThat(Path.of(increment() + ".torn")).hasContent(transaction.substring(0, length));
    }
  }

  @Test
  void aTornFileMayBeFollowedOnlyByEmptyOnes() throws IOException {
    start("yes").close();
    Path next = Files.writeString(increment().resolveSibling("next.aof"), SET_A);
    Path manifest = increment().resolveSibling("appendonly.aof.manifest");
    Files.writeString(manifest, Files.readString(manifest) + "file next.aof seq 2 type i\n");
    Files.writeString(increment(), SET_A + "*3\r\n$3");
    assertThatThrownBy(() -> start("yes")).hasMessageContaining("it ends inside a command");
    Files.writeString(next, "");
    try (var server = start("yes")) {
      assertThat(server.run("GET a")).isEqualTo("1");
    }
  }

  @Test
  void aFailedRewriteLeavesTheLogWhole() throws IOException {
    try (var server = start("yes")) {
      server.run("INCR a");
      Files.createDirectories(
          increment().resolveSibling("temp-appendonly.aof.2.base.rdb/obstacle"));
      server.run("BGREWRITEAOF");
      awaitRewrite(server);
      assertThat(server.info("aof_last_bgrewrite_status")).isEqualTo("err");
      server.run("INCR a");
    }
    try (var server = start("yes")) {
      assertThat(server.run("GET a")).isEqualTo("2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "x*1|$4|PING|, no command starts here",
    "*1|$3|PING|, invalid CRLF",
    "*1|$5|ARSET|, unknown command",
    "*3|$5|LPUSH|$1|a|$1|x|, WRONGTYPE"
  })
  void otherDamageStopsTheStartAndIsLeftAlone(String damage, String cause) throws IOException {
    start("yes").close();
    String content = SET_A + damage.replace("|", "\r\n") + SET_A;
    Files.writeString(increment(), content);
    assertThatThrownBy(() -> start("yes"))
        .hasMessageContainingAll(increment() + " at offset " + SET_A.length(), cause);
    assertThat(increment()).hasContent(content);
  }

  @Test
  void aLostManifestDoesNotLoseTheLog() throws IOException {
    try (var server = start("yes")) {
      server.run("SET a 1");
      assertThatThrownBy(() -> start("yes")).hasMessageContaining("in use by another server");
    }
    Files.delete(dir.resolve("appendonlydir/appendonly.aof.manifest"));
    assertThatThrownBy(() -> start("yes")).hasMessageContaining("manifest is missing");
  }

  @Test
  void aNewLogBeginsWithTheSnapshotOrTheSingleFileOfRedis6() throws IOException {
    try (var server = start("no")) {
      server.run("SET saved 1");
      server.run("SAVE");
    }
    try (var server = start("yes")) {
      assertThat(server.run("KEYS *")).isEqualTo(List.of("saved"));
    }
    dir = Files.createDirectory(dir.resolve("older"));
    Files.writeString(dir.resolve("appendonly.aof"), SET_A);
    try (var server = start("yes")) {
      assertThat(server.run("KEYS *")).isEqualTo(List.of("a"));
    }
  }

  @Test
  void growthRewritesTheLogAndWaitaofSyncsIt() {
    try (var server = start("yes")) {
      server.run("CONFIG SET auto-aof-rewrite-min-size 1kb appendfsync no");
      server.call("SET", "a", "x".repeat(2000));
      assertThat(server.run("WAITAOF 1 0 0")).isEqualTo(List.of(1L, 0L));
      await(() -> !Files.exists(increment()));
    }
  }
}
