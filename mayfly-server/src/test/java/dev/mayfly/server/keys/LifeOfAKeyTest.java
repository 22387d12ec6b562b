package dev.mayfly.server.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifeOfAKeyTest {
  private static final String OOM = "-OOM command not allowed when used memory > 'maxmemory'.";

  @AutoClose private final TestServer server = new TestServer("--notify-keyspace-events", "Exe");

  @Test
  void anUnreadKeyIsReclaimedAndAnnouncedJustAfterItsDeadline() {
    RespClient listener = server.connect();
    listener.call("SUBSCRIBE", "__keyevent@0__:expired");
    server.run("SET k v PX 1500");
    server.advance(1500);
    assertThat(List.of(server.run("PTTL k"), server.run("DBSIZE"))).containsExactly(0L, 1L);
    server.advance(1);
    assertThat(listener.read()).hasToString("[message, __keyevent@0__:expired, k]");
    assertThat(server.run("DBSIZE")).isEqualTo(0L);
    assertThat(server.info("expired_keys")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EX 60 KEEPTTL", "KEEPTTL PX 60000", "keepttl EX 60 XX"})
  void keepTtlWithADeadlineAppliesItOnlyWhereThereIsNone(String options) {
    server.run("SET k old");
    server.run("SET k new " + options);
    assertThat(server.run("TTL k")).isEqualTo(60L);
    server.advance(10_000);
    server.run("SET k newer " + options);
    assertThat(List.of(server.run("TTL k"), server.run("GET k"))).containsExactly(50L, "newer");
  }

  @Test
  void keepTtlIgnoresADeadlineInThePastIfTheKeyHasItsOwn() {
    server.run("SET k old EX 60");
    server.run("SET k new PXAT 1 KEEPTTL");
    assertThat(List.of(server.run("TTL k"), server.run("GET k"))).containsExactly(60L, "new");
  }

  @Test
  void aWatchedKeyThatDiesSpoilsTheTransaction() {
    server.run("SET k v PX 10");
    server.run("WATCH k");
    server.advance(11);
    server.run("MULTI");
    assertThat(server.run("EXEC")).isNull();
  }

  @Test
  void scanCanListTheKeysThatNeverExpire() {
    server.run("SET mortal v EX 5");
    server.run("SET immortal v");
    assertThat(server.run("SCAN 0 COUNT 1000 NOTTL")).isEqualTo(List.of("0", List.of("immortal")));
  }

  @Test
  void aFullServerRefusesWritesAndChangesNothingButStillReadsAndDeletes() {
    server.run("CONFIG SET maxmemory 1mb");
    String value = "v".repeat(50_000);
    int stored = 0;
    while (server.call("SET", "k" + stored, value).equals("OK")) {
      stored++;
    }
    assertThat(server.call("MSET", "a", value, "k0", value + value)).isEqualTo(OOM);
    assertThat(server.run("COPY k0 copy")).isEqualTo(OOM);
    assertThat(server.run("DBSIZE")).isEqualTo((long) stored);
    assertThat(Long.parseLong(server.info("used_memory"))).isBetween(800_000L, 1L << 20);
    assertThat(server.run("GET k0")).isEqualTo(value);
    assertThat(server.run("DEL k0 k1 k2 k3 k4 k5")).isEqualTo(6L);
    assertThat(server.call("SET", "again", value)).isEqualTo("OK");
  }

  @Test
  void roomIsMadeForWhatACommandStoresBeyondItsArguments() {
    server.run("CONFIG SET maxmemory 4mb maxmemory-policy allkeys-lru");
    for (int i = 0; i < 30; i++) {
      server.call("SET", "k" + i, "v".repeat(100_000));
    }
    assertThat(server.run("SETRANGE huge 5000000 x")).isEqualTo(OOM);
    assertThat(server.info("evicted_keys")).isEqualTo("0");
    assertThat(server.run("SETRANGE large 2000000 x")).isEqualTo(2_000_001L);
    assertThat(Long.parseLong(server.info("used_memory_peak"))).isLessThanOrEqualTo(4 << 20);
    assertThat(server.info("cmdstat_setrange"))
        .startsWith("calls=1,")
        .endsWith("rejected_calls=1,failed_calls=0");
  }

  @Test
  void infoAndObjectTellTheTruth() {
    server.run("SET timed v EX 100");
    server.run("SET plain v");
    server.run("MGET plain missing missing");
    server.advance(40_000);
    assertThat(List.of(server.info("keyspace_hits"), server.info("keyspace_misses")))
        .containsExactly("1", "2");
    assertThat(server.info("db0")).matches("keys=2,expires=1,avg_ttl=(59|60)\\d{3}.*");
    assertThat(server.run("OBJECT IDLETIME plain")).isEqualTo(40L);
    server.run("CONFIG SET maxmemory 1gb maxmemory-policy allkeys-lfu lfu-log-factor 0");
    assertThat(server.info("maxmemory_human")).isEqualTo("1.00G");
    server.run("SET counted v");
    server.run("MGET counted counted");
    assertThat(server.run("OBJECT FREQ counted")).isEqualTo(7L);
    server.advance(3 * 60_000);
    assertThat(server.run("OBJECT FREQ counted")).isEqualTo(4L);
  }
}
