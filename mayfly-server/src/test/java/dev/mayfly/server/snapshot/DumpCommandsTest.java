package dev.mayfly.server.snapshot;

import static dev.mayfly.server.rdb.Dataset.contents;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.rdb.Dataset;
import dev.mayfly.server.rdb.Payload;
import dev.mayfly.testkit.Peer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DumpCommandsTest {
  @Test
  void everyTypeMigratesToValkeyAndBack() {
    try (var server = new TestServer(InstantSource.system());
        var valkey = Peer.VALKEY.start("--sanitize-dump-payload", "yes");
        var theirs = RespClient.connect(valkey.port())) {
      RespClient ours = server.connect();
      Dataset.fill(ours);
      Dataset.addFieldDeadlines(ours);
      ours.number("DEL", "timed", "large set"); // MIGRATE sends a TTL, which shifts the deadline
      Map<String, Object> before = contents(ours);

      migrateAll(ours, valkey.port());
      assertThat(ours.number("DBSIZE")).isZero();
      assertThat(theirs.number("DBSIZE")).isEqualTo(before.size() - 1);
      migrateAll(theirs, server.port());
      Dataset.assertSame(contents(ours), before);
    }
  }

  @Test
  void migrateKeepsWhatTheTargetHasNotTaken() throws IOException {
    try (var source = new TestServer();
        var target = new TestServer();
        var mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      source.run("MSET a 1 b 2");
      source.run("PEXPIRE a 5000");
      target.run("SET b taken");
      assertThat((String) source.call("MIGRATE", "127.0.0.1", mute.getLocalPort(), "a", 0, 20))
          .startsWith("-IOERR");
      assertThat(
              (String)
                  source.call(
                      "MIGRATE", "127.0.0.1", target.port(), "", 0, 9000, "KEYS", "a", "b", "c"))
          .startsWith("-ERR Target instance replied with error: BUSYKEY");
      assertThat(source.run("KEYS *")).isEqualTo(List.of("b"));
      assertThat(target.run("PTTL a")).isEqualTo(5000L);
    }
  }

  @Test
  void aBadPayloadLeavesTheKeyAsItWas() {
    byte[] member = {'m'};
    byte[] twice =
        Payload.of(
            false,
            records -> {
              records.beginSet(2);
              records.element(member, 0, 1);
              records.element(member, 0, 1);
            });
    try (var server = new TestServer()) {
      server.run("SET key old");
      for (byte[] bad : List.of(twice, Payload.of(false, records -> records.beginList(0)))) {
        assertThat(server.call("RESTORE", "key", 0, bad, "REPLACE"))
            .isEqualTo("-ERR Bad data format");
      }
      assertThat(server.run("RESTORE key 0 nonsense REPLACE"))
          .isEqualTo("-ERR DUMP payload version or checksum are wrong");
      assertThat(server.run("GET key")).isEqualTo("old");
    }
  }

  @Test
  void aCompressedPayloadCountsAgainstTheLimitAtItsFullSize() {
    try (var server = new TestServer()) {
      server.run("SETRANGE large 8000000 x");
      byte[] payload = Replies.bulk(server.connect().call("DUMP", "large")).bytes();
      server.run("FLUSHALL");
      server.run("CONFIG SET maxmemory 4mb");
      assertThat((String) server.call("RESTORE", "large", 0, payload)).startsWith("-OOM");
    }
  }

  private static void migrateAll(RespClient from, int port) {
    List<Object> command =
        new ArrayList<>(List.of("MIGRATE", "127.0.0.1", port, "", 0, 9000, "KEYS"));
    command.addAll(from.list("KEYS", "*"));
    assertThat(from.text(command.toArray())).isEqualTo("OK");
  }
}
