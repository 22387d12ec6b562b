package dev.mayfly.server.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.Parity;
import dev.mayfly.server.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImportModeTest {
  @Test
  void onlyTheSourceSeesDeadKeys() {
    try (var parity = new Parity()) {
      parity.check(
          """
          CLIENT IMPORT-SOURCE ON
          CLIENT IMPORT-SOURCE x
          CLIENT IMPORT-SOURCE OFF
          CONFIG SET import-mode yes
          CLIENT IMPORT-SOURCE x
          SET a 1 PXAT 5
          SET b 1
          PEXPIREAT b -5
          SET c 1
          GETEX c PXAT 7
          HSET h f v g v
          HPEXPIREAT h 5 FIELDS 1 f
          DBSIZE
          MGET a b c
          KEYS *
          HGETALL h
          CLIENT IMPORT-SOURCE ON
          MGET a b c
          ~KEYS *
          HGET h f
          TTL a
          PEXPIRETIME b
          INCR a
          PEXPIRETIME a
          PERSIST c
          DEL a b h
          CLIENT IMPORT-SOURCE OFF
          CONFIG SET import-mode no
          GET c
          """);
    }
  }

  @Test
  void nothingIsRemovedUntilTheModeEnds() {
    try (var server = new TestServer("--import-mode", "yes", "--maxmemory-policy", "allkeys-lru")) {
      server.run("CLIENT IMPORT-SOURCE ON");
      assertThat(server.run("CLIENT INFO")).asString().contains(" flags=I ");
      List.of("SET dying v PX 10", "SET dead v", "EXPIREAT dead 0", "SET kept v")
          .forEach(server::run);
      server.run("CONFIG SET maxmemory 1");
      server.advance(1000);
      assertThat(server.run("SET more v")).asString().startsWith("-OOM");
      assertThat(server.run("DBSIZE")).isEqualTo(3L);
      server.run("CONFIG SET maxmemory 0");
      server.run("CONFIG SET import-mode no");
      assertThat(server.run("EXISTS dying")).isEqualTo(0L);
      TestServer.await(() -> server.run("DBSIZE").equals(1L));
    }
  }
}
