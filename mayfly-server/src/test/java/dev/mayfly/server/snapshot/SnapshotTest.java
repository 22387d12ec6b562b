package dev.mayfly.server.snapshot;

import static dev.mayfly.server.TestServer.await;
import static dev.mayfly.server.rdb.Dataset.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.engine.Store;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.rdb.Dataset;
import dev.mayfly.testkit.Peer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
  @TempDir Path dir;

  private TestServer start(String... save) {
    return new TestServer("--dir", dir.toString(), "--save", String.join(" ", save));
  }

  private static void awaitSaved(TestServer server) {
    await(() -> server.info("rdb_bgsave_in_progress").equals("0"));
  }

  @ParameterizedTest
  @EnumSource
  void aPeersFileLoadsWholeAndThePeerLoadsOurs(Peer peer) {
    try (var other = peer.start("--dir", dir.toString(), "--enable-debug-command", "yes");
        var client = RespClient.connect(other.port())) {
      Dataset.fill(client);
      Dataset.addFieldDeadlines(client);
      client.text("FUNCTION", "LOAD", Dataset.LIBRARY);
      client.text("SAVE");
      try (var server = start()) {
        RespClient ours = server.connect();
        Dataset.assertSame(contents(ours), contents(client));
        if (peer == Peer.REDIS) {
          ours.list("HPERSIST", "hash", "FIELDS", 2, "text", 12);
          ours.list("HPERSIST", "large hash", "FIELDS", 2, "field1", "field9");
        }
        ours.text("SAVE");
        client.text("DEBUG", "RELOAD", "NOSAVE");
        Dataset.assertSame(contents(client), contents(ours));
        assertThat(client.number("FCALL", "answer", 0)).isEqualTo(42);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"PING", "FLUSHDB", "SWAPDB 0 9"})
  void aSnapshotHoldsItsInstantWhateverFollows(String next) {
    Map<String, Object> before;
    try (var server = start()) {
      RespClient client = server.connect();
      Dataset.fill(client);
      try (var churn = new Churn(server.port())) {
        churn.await(60);
      }
      for (int round = 0; round < 2; round++) { // once for each parity
        awaitSaved(server);
        server.run("BGSAVE");
      }
      awaitSaved(server);
      before = contents(client);
      client
          .send("BGSAVE")
          .send((Object[]) next.split(" ", -1))
          .send("DEL", "large hash", "stream");
      assertThat(client.read()).isEqualTo("Background saving started");
      try (var churn = new Churn(server.port())) {
        churn.await(10);
        awaitSaved(server);
      }
      long savedAt = server.nowMillis();
      try (var restarted =
          new TestServer(() -> Instant.ofEpochMilli(savedAt), "--dir", dir.toString())) {
        Dataset.assertSame(contents(restarted.connect()), before);
      }
    }
  }

  @Test
  void valuesLargerThanABatchLoadWhole() {
    String script =
        "for i = 1, 12000 do redis.call('hset', 'h', i, i) redis.call('sadd', 's', i) "
            + "redis.call('zadd', 'z', -i, i) redis.call('rpush', 'l', i) "
            + "redis.call('xadd', 'x', '*', 'f', i) end";
    Map<String, Object> before;
    try (var server = start()) {
      server.call("EVAL", script, 0);
      for (String key : List.of("h", "s", "z", "l", "x")) {
        server.call(
            "RESTORE", key + "2", 9000, Replies.bulk(server.connect().call("DUMP", key)).bytes());
      }
      server.run("HEXPIRE h 9000 FIELDS 2 1 12000");
      before = contents(server.connect());
      assertThat(server.run("ZDIFF 2 z z2")).isEqualTo(List.of());
      server.run("SAVE");
    }
    try (var server = start()) {
      Dataset.assertSame(contents(server.connect()), before);
    }
  }

  @Test
  void keysThatHaveDiedLeaveNoRoomReservedForThem() {
    try (var server = start()) {
      server.call("EVAL", "for i = 1, 60000 do redis.call('set', i, 'v', 'px', 1) end", 0);
      server.run("SAVE");
    }
    try (var server = new TestServer(() -> Instant.now().plusSeconds(9), "--dir", dir.toString())) {
      Store store = server.server.core().store();
      assertThat(store.keys()).isZero();
      assertThat(store.shard(0).storage.index.footprint(store.shard(0).table(0)))
          .isLessThan(10_000);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "00016b0176 00016b0177, a key is there twice",
    "02016b02016d016d, the same member twice"
  })
  void aFileThatRepeatsItselfIsRefused(String records, String cause) throws IOException {
    String hex = "524544495330303039" + records.replace(" ", "") + "ff" + "00".repeat(8);
    Files.write(dir.resolve("dump.rdb"), HexFormat.of().parseHex(hex));
    assertThatThrownBy(this::start).hasMessageContaining(cause);
  }

  @Test
  void savePointsAndShutdownWriteTheFile() {
    try (var server = start("60", "2")) {
      server.run("MSET a 1 b 2");
      assertThat(server.info("rdb_changes_since_last_save")).isEqualTo("2");
      server.advance(60_000);
      await(() -> server.info("rdb_changes_since_last_save").equals("0"));
      server.run("SET c 3");
    }
    try (var server = start("60", "2")) {
      server.run("SET d 4");
      server.connect().send("SHUTDOWN").flush();
      server.server.awaitShutdown();
    }
    try (var server = start("60", "2")) {
      server.run("SET e 5");
      server.connect().send("SHUTDOWN", "NOSAVE").flush();
      server.server.awaitShutdown();
    }
    try (var server = start()) {
      assertThat(server.run("MGET a c d e")).isEqualTo(Arrays.asList("1", "3", "4", null));
    }
  }

  @Test
  void flushedKeysLeaveTheFileToo() {
    try (var server = start("3600", "1")) {
      server.run("SET a 1");
      server.run("SAVE");
      server.run("FLUSHALL");
      await(() -> server.info("rdb_saves").equals("2"));
      awaitSaved(server);
      try (var reader = start()) {
        assertThat(reader.run("DBSIZE")).isEqualTo(0L);
      }
    }
  }

  @Test
  void aDamagedFileStopsTheStartAndIsLeftAlone() throws IOException {
    try (var server = start()) {
      Dataset.fill(server.connect());
      server.run("DEL noise long");
      server.run("SAVE");
    }
    Path file = dir.resolve("dump.rdb");
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(3);
    for (int round = 0; round < 60; round++) {
      int at = random.nextInt(sound.length);
      byte[] damaged = Arrays.copyOf(sound, round % 3 == 0 ? at + 1 : sound.length);
      damaged[at] ^= (byte) (1 << random.nextInt(8));
      Files.write(file, damaged);
      assertThatThrownBy(() -> start("1", "0")).hasMessageContaining(file + " at offset ");
      assertThat(file).hasBinaryContent(damaged);
    }
  }

  @Test
  void aFailedSaveKeepsTheLastFileAndRefusesWrites() throws IOException {
    try (var server = start("3600", "1")) {
      server.run("SET a 1");
      server.run("SAVE");
      byte[] good = Files.readAllBytes(dir.resolve("dump.rdb"));
      Path obstacle = Files.createDirectories(dir.resolve("temp-dump.rdb/in the way"));

      assertThat((String) server.run("SAVE")).startsWith("-ERR");
      assertThat((String) server.run("SET a 2")).startsWith("-MISCONF");
      assertThat(server.run("SHUTDOWN")).isEqualTo("-ERR Errors trying to SHUTDOWN. Check logs.");
      assertThat(server.run("GET a")).isEqualTo("1");
      assertThat(dir.resolve("dump.rdb")).hasBinaryContent(good);

      Files.delete(obstacle);
      assertThat(List.of(server.run("SAVE"), server.run("SET a 2"))).containsOnly("OK");
    }
  }

  @Test
  void twoServersCannotShareAFile() {
    try (var _ = start("3600", "1");
        var reader = start()) {
      assertThatThrownBy(() -> start("3600", "1")).hasMessageContaining("in use by another server");
      assertThat((String) reader.run("SAVE")).startsWith("-ERR");
    }
  }
}
