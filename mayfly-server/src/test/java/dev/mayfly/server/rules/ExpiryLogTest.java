package dev.mayfly.server.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryLogTest {
  @AutoClose
  private final TestServer server = new TestServer("--rule", "t: ttl 1s expirelog t:log");

  @Test
  void anEntryHasTheNameReasonDeadlineAndAShortString() {
    long start = server.nowMillis();
    server.run("SELECT 3");
    List.of(
            "SET t:text v PX 10",
            "SET t:long " + "v".repeat(4097) + " PX 20",
            "SADD t:set m",
            "SET t:gone v",
            "DEL t:gone",
            "SET other v PX 1",
            "SET t:ended w",
            "EXPIRE t:ended 0")
        .forEach(server::run);
    List.of(11, 10, 1000, 5000).forEach(server::advance);
    assertThat(entries())
        .containsExactly(
            List.of("key", "t:ended", "reason", "expired", "deadline", "" + start, "value", "w"),
            List.of(
                "key", "t:text", "reason", "expired", "deadline", "" + (start + 10), "value", "v"),
            List.of("key", "t:long", "reason", "expired", "deadline", "" + (start + 20)),
            List.of("key", "t:set", "reason", "expired", "deadline", "" + (start + 1000)));
    server.run("XADD t:log * by hand");
    assertThat(server.run("TTL t:log")).isEqualTo(-1L);
    assertThat(server.run("RULE MATCH t:log")).isNull();
  }

  @Test
  void aValueStoredWithAPastDeadlineGivesItsOwnEntry() {
    String past = Long.toString(server.nowMillis() - 1);
    List.of(
            "SET t:fresh new PXAT " + past,
            "SET t:taken old",
            "SET t:taken new PXAT " + past,
            "SET source new")
        .forEach(server::run);
    RespClient client = server.connect();
    assertThat(client.plain("RESTORE", "t:restored", past, client.call("DUMP", "source"), "ABSTTL"))
        .isEqualTo("OK");
    assertThat(entries())
        .containsExactly(
            List.of("key", "t:fresh", "reason", "expired", "deadline", past, "value", "new"),
            List.of("key", "t:taken", "reason", "expired", "deadline", past, "value", "new"),
            List.of("key", "t:restored", "reason", "expired", "deadline", past, "value", "new"));
    assertThat(server.run("DBSIZE")).isEqualTo(2L);
  }

  @Test
  void aBlockedConsumerIsWoken() {
    server.run("XGROUP CREATE t:log workers $ MKSTREAM");
    RespClient worker = server.connect();
    worker.send("XREADGROUP", "GROUP", "workers", "w", "BLOCK", "0", "STREAMS", "t:log", ">");
    worker.flush();
    TestServer.await(() -> server.info("blocked_clients").equals("1"));
    server.run("SET t:timer v");
    server.advance(1001);
    assertThat(worker.read()).asString().contains("t:timer");
  }

  @Test
  void eachRemovalIsLoggedOnceAndInOneBatchWithItsEntry() {
    server.run("CONFIG SET maxmemory 3mb maxmemory-policy allkeys-lru");
    List<List<String>> batches = new CopyOnWriteArrayList<>();
    server
        .server
        .core()
        .setLog(
            effects ->
                batches.add(
                    IntStream.range(0, effects.count())
                        .mapToObj(at -> effects.encodedWords(at).toString().split("\r\n", -1)[1])
                        .toList()));
    List<Object> names = new ArrayList<>();
    for (int key = 0; key < 1000; key++) {
      names.add("t:" + key);
      assertThat(server.call("SET", "t:" + key, "v".repeat(5000))).isEqualTo("OK");
    }
    server.advance(1001);
    assertThat(entries().stream().<Object>map(entry -> entry.get(1)).sorted())
        .isEqualTo(names.stream().sorted().toList());
    assertThat(entries().stream().<Object>map(entry -> entry.get(3)).distinct())
        .containsExactly("evicted", "expired");
    assertThat(batches.stream().flatMap(List::stream).filter("XADD"::equals)).hasSize(1000);
    assertThat(batches)
        .allSatisfy(
            batch ->
                assertThat(batch.stream().filter("DEL"::equals))
                    .hasSameSizeAs(batch.stream().filter("XADD"::equals).toList()));
  }

  @Test
  void aCommandThatMeetsADeadKeyLogsIt() {
    for (int key = 0; key < 20; key++) {
      server.run("SET t:" + key + " old");
    }
    server.run("CLIENT PAUSE 100000 WRITE");
    server.advance(1001);
    RespClient client = server.connect();
    client.send("CLIENT", "UNPAUSE");
    for (int key = 0; key < 20; key++) {
      client.send("SET", "t:" + key, "new");
    }
    client.send("XLEN", "t:log");
    client.flush();
    assertThat(IntStream.range(0, 22).mapToObj(_ -> client.read()).toList().getLast())
        .isEqualTo(20L);
    assertThat(entries()).allSatisfy(entry -> assertThat(entry.getLast()).isEqualTo("old"));
  }

  @Test
  void aRuleThatComesAfterTheLocksWereChosenLosesNothing() {
    for (int key = 0; key < 20; key++) {
      server.run("SET u:" + key + " v");
      RespClient client = server.connect();
      client.call("MULTI");
      client.call("EXPIRE", "u:" + key, "0");
      server.run("RULE SET u: expirelog t:log");
      client.call("EXEC");
      server.run("RULE DEL u:");
    }
    TestServer.await(() -> server.run("XLEN t:log").equals(20L));
  }

  @Test
  void whatDoesNotFitIsCounted() {
    server.run("CONFIG SET expirelog-max-bytes 32kb");
    for (int key = 0; key < 200; key++) {
      server.call("SET", "t:" + key, "v".repeat(1000));
    }
    server.advance(1001);
    long kept = (Long) server.run("XLEN t:log");
    assertThat(kept).isBetween(10L, 32L);
    assertThat(server.info("expirelog_entries_dropped")).isEqualTo("" + (200 - kept));
    List.of("SET t:log mine", "SET t:1 v", "EXPIRE t:1 0").forEach(server::run);
    assertThat(server.run("GET t:log")).isEqualTo("mine");
    assertThat(server.info("expirelog_entries_dropped")).isEqualTo("" + (201 - kept));
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "yes"})
  void keysThatExpireWhileTheServerIsDownAreLoggedOnce(String appendOnly, @TempDir Path dir) {
    String[] flags = {
      "--dir", dir.toString(), "--appendonly", appendOnly, "--rule", "t: expirelog log"
    };
    try (TestServer first = new TestServer(() -> Instant.ofEpochSecond(1000), flags)) {
      List.of("SET t:1 v EX 5", "SADD t:2 m", "EXPIRE t:2 5", "SET t:3 v EX 500", "SAVE")
          .forEach(first::run);
    }
    for (int start = 0; start < 2; start++) {
      try (TestServer later = new TestServer(() -> Instant.ofEpochSecond(1010), flags)) {
        later.advance(0);
        assertThat(later.run("XLEN log")).isEqualTo(2L);
        assertThat(later.run("DBSIZE")).isEqualTo(2L);
        later.run("SAVE");
      }
    }
  }

  private List<List<?>> entries() {
    return ((List<?>) server.run("XRANGE t:log - +"))
        .stream().<List<?>>map(entry -> (List<?>) ((List<?>) entry).get(1)).toList();
  }
}
