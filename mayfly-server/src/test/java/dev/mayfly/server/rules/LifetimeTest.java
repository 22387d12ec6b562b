package dev.mayfly.server.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LifetimeTest {
  /** Each replaces r:k with a new value, made from the keys of {@link #makeSources}. */
  private static final List<String> OVERWRITES =
      List.of(
          "SET r:k v",
          "MSET r:k v",
          "SUNIONSTORE r:k set",
          "ZUNIONSTORE r:k 1 zset",
          "ZRANGESTORE r:k zset 0 -1",
          "BITOP NOT r:k text",
          "COPY text r:k REPLACE",
          "RENAME text r:k");

  private static final List<String> IN_PLACE =
      List.of(
          "INCR r:k",
          "INCRBYFLOAT r:k 1.5",
          "APPEND r:k v",
          "SETBIT r:k 9 1",
          "HSET r:k f v",
          "HSETEX r:k EX 9999 FIELDS 1 f v",
          "SADD r:k m",
          "ZADD r:k 1 m",
          "RPUSH r:k e",
          "LMOVE list r:k LEFT LEFT",
          "XADD r:k * f v",
          "PFADD r:k m",
          "GEOADD r:k 1 1 m");

  @AutoClose private final TestServer server = new TestServer();

  @Test
  void everyWriteGetsTheTtl() {
    rule("ttl 100");
    for (List<String> writes : List.of(OVERWRITES, IN_PLACE)) {
      for (String write : writes) {
        makeSources();
        assertThat(ttlAfter(write)).as(write).isEqualTo(100_000);
      }
    }
    assertThat(
            server.call(
                "EVAL", "redis.call('rpush', 'r:s', 1) return redis.call('ttl', 'r:s')", "0"))
        .isEqualTo(100L);
    assertThat(ttlAfter("SET r:k v EX 500")).isEqualTo(500_000);
  }

  @Test
  void persistIsObeyedUntilTheNextWrite() {
    rule("ttl 100 sliding");
    assertThat(ttlAfter("SET r:k 1", "PERSIST r:k", "GET r:k")).isEqualTo(-1);
    assertThat(ttlAfter("INCR r:k")).isEqualTo(100_000);
    assertThat(ttlAfter("GETEX r:k PERSIST")).isEqualTo(-1);
  }

  @Test
  void aRuleLeavesOldKeysAloneUntilTheyAreWritten() {
    server.run("SET r:k 1 EX 500");
    rule("maxttl 100");
    assertThat(ttlAfter("GET r:k")).isEqualTo(500_000);
    for (String write :
        List.of(
            "INCR r:k",
            "PERSIST r:k",
            "EXPIRE r:k 101",
            "SET r:k 1",
            "GETEX r:k EXAT 99999999999")) {
      assertThat(ttlAfter(write)).as(write).isEqualTo(100_000);
      assertThat(ttlAfter("EXPIRE r:k 7")).isEqualTo(7000);
    }
  }

  @Test
  void keepttlHoldsForEveryOverwriteThatNamesNoDeadline() {
    rule("ttl 100 keepttl");
    for (String write : OVERWRITES) {
      makeSources();
      assertThat(ttlAfter("SET r:k old EX 7", write)).as(write).isEqualTo(7000);
    }
    assertThat(ttlAfter("SET r:k v EX 9")).isEqualTo(9000);
    assertThat(ttlAfter("SET timed v EX 11", "RENAME timed r:k")).isEqualTo(11_000);
  }

  @Test
  void jitterSpreadsNewTtlsAndNothingElse() {
    rule("ttl 100 jitter 10");
    assertSpread(100_000, 110_000, "SET r:k v");
    assertSpread(100_000, 110_000, "DEL r:k", "SADD r:k m");
    assertSpread(5000, 15_000, "SET r:k v EX 5");
    assertSpread(5000, 15_000, "PERSIST r:k", "EXPIRE r:k 5");
    assertThat(ttlAfter("EXPIRE r:k 3")).isEqualTo(3000);
    assertThat(ttlAfter("SET r:k v KEEPTTL")).isEqualTo(3000);
    assertThat(ttlAfter("SET r:k v PXAT " + (server.nowMillis() + 50))).isEqualTo(50);
    assertThat(ttlAfter("PERSIST r:k", "PEXPIREAT r:k " + (server.nowMillis() + 60))).isEqualTo(60);
    assertThat(ttlAfter("PERSIST r:k", "EXPIRE r:k 0")).isEqualTo(-2);
    rule("jitter 50% maxttl 120");
    assertSpread(10_000, 15_000, "SETEX r:k 10 v");
    assertSpread(100_000, 120_000, "SETEX r:k 100 v");
  }

  @Test
  void usingTheValueSlides() {
    rule("ttl 100 sliding");
    for (String write : IN_PLACE) {
      makeSources();
      assertThat(ttlAfter(write, "EXPIRE r:k 7", write)).as(write).isEqualTo(100_000);
    }
    for (String read :
        List.of(
            "GET r:k",
            "MGET r:k r:k other",
            "GETEX r:k",
            "STRLEN r:k",
            "TOUCH r:k",
            "BITOP OR d r:k r:k")) {
      assertThat(ttlAfter("SET r:k v EX 7", read)).as(read).isEqualTo(100_000);
    }
    for (String other :
        List.of(
            "TTL r:k",
            "EXISTS r:k",
            "TYPE r:k",
            "SCAN 0",
            "OBJECT ENCODING r:k",
            "MEMORY USAGE r:k",
            "SET r:k w NX",
            "EXPIRE r:k 9 NX",
            "GETEX r:k EX 7",
            "SET r:k w EX 7 GET",
            "LLEN r:k",
            "RENAME timed r:k")) {
      assertThat(ttlAfter("SET timed v EX 7", "SET r:k v EX 7", other)).as(other).isEqualTo(7000);
    }
    assertThat(ttlAfter("EXPIRE r:k 500", "GET r:k")).isEqualTo(500_000);
  }

  @Test
  void aSlideReachesTheLogButNoWatcherOrSubscriber() {
    rule("ttl 100 sliding");
    server.run("CONFIG SET notify-keyspace-events KEA");
    server.run("SET r:k v");
    server.advance(1000);
    RespClient watcher = server.connect();
    watcher.call("HELLO", "3");
    watcher.call("PSUBSCRIBE", "*");
    watcher.call("CLIENT", "TRACKING", "ON", "BCAST");
    watcher.call("WATCH", "r:k");
    List<String> logged = new ArrayList<>();
    server.server.core().setLog(effects -> logged.add(effects.encodedWords(0).toString()));
    server.run("GET r:k");
    assertThat(watcher.plain("MULTI")).isEqualTo("OK");
    assertThat(watcher.plain("EXEC")).isEqualTo(List.of());
    assertThat(logged)
        .singleElement()
        .asString()
        .contains("PEXPIREAT", Long.toString(server.nowMillis() + 100_000));
  }

  private void assertSpread(long least, long most, String... commands) {
    LongSummaryStatistics ttls =
        IntStream.range(0, 100).mapToLong(_ -> ttlAfter(commands)).summaryStatistics();
    long quarter = (most - least) / 4;
    assertThat(ttls.getMin()).isBetween(least, least + quarter);
    assertThat(ttls.getMax()).isBetween(most - quarter, most);
  }

  private void makeSources() {
    List.of("FLUSHALL", "SET text v", "SADD set m", "ZADD zset 1 m", "RPUSH list a b")
        .forEach(server::run);
  }

  private void rule(String options) {
    assertThat(server.run("RULE SET r: " + options)).isEqualTo("OK");
  }

  private long ttlAfter(String... commands) {
    List.of(commands).forEach(server::run);
    return (Long) server.run("PTTL r:k");
  }
}
