package dev.mayfly.server.hashes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldExpiryTest {
  @AutoClose private final TestServer server = new TestServer("--notify-keyspace-events", "Exg");
  private final List<String> log = new CopyOnWriteArrayList<>();

  @Test
  void fieldsDieUnaskedAndTheLastTakesTheKeyWithItsDeadline() {
    server.run("HSETEX h PX 10 FIELDS 2 a 1 b 2");
    server.run("HSETEX h PX 20 FIELDS 1 c 3");
    server.run("EXPIRE h 100");
    RespClient listener = server.connect();
    listener.call("PSUBSCRIBE", "__keyevent*");
    recordEffects();

    server.advance(10);
    assertThat(server.run("HPTTL h FIELDS 2 a c")).isEqualTo(List.of(0L, 10L));
    server.advance(1);
    assertThat(log).containsExactly("HDEL h a b");
    server.advance(10);
    assertThat(log).containsExactly("HDEL h a b", "HDEL h c");
    for (String event : List.of("hexpired", "hexpired", "del")) {
      assertThat(((List<?>) listener.read()).get(2)).hasToString("__keyevent@0__:" + event);
    }
    assertThat(server.info("expired_fields")).isEqualTo("3");
    assertThat(server.info("expired_keys")).isEqualTo("0");
    server.run("HSET h d 4");
    assertThat(server.run("TTL h")).isEqualTo(-1L);
  }

  @Test
  void infoCountsTheHashesThatHaveDeadlines() {
    fill(100);
    server.run("HSETEX small EX 5 FIELDS 1 a 1");
    server.run("COPY small copy");
    assertThat(server.info("db0")).endsWith("keys_with_volatile_items=3");
    server.run("HPERSIST small FIELDS 1 a");
    server.run("SET copy 1");
    assertThat(server.info("db0")).endsWith("keys_with_volatile_items=1");
  }

  @Test
  void aLargeHashThatDiesWholeIsLoggedAsOneDeletion() {
    fill(2000);
    recordEffects();
    server.advance(11);
    assertThat(log).containsExactly("DEL h");
    assertThat(server.info("expired_fields")).isEqualTo("2000");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 2000})
  void noCommandShowsAFieldThatIsDeadButNotReclaimed(int size) {
    fill(size);
    server.run("HSET h kept v");
    server.server.core().store().setRemovesKeys(false);
    server.advance(11);
    assertThat(server.run("HLEN h")).isEqualTo(1L);
    assertThat(server.run("HGETALL h")).isEqualTo(List.of("kept", "v"));
    assertThat(server.run("HRANDFIELD h -2")).isEqualTo(List.of("kept", "kept"));
    assertThat(server.run("HSCAN h 0 COUNT 9999")).isEqualTo(List.of("0", List.of("kept", "v")));
    assertThat(server.run("HEXISTS h f1")).isEqualTo(0L);
    assertThat(server.run("HTTL h FIELDS 1 f1")).isEqualTo(List.of(-2L));
    assertThat(server.info("expired_fields")).isEqualTo("0");
  }

  @Test
  void theLogNeverRevivesADeadField() {
    fill(2000);
    server.run("HSETEX h EX 100 FIELDS 1 kept v");
    server.run("HSET h lasting v");
    server.server.core().store().setRemovesKeys(false);
    server.advance(11);
    recordEffects();
    assertThat(server.run("HPERSIST h FIELDS 2 f1 kept")).isEqualTo(List.of(-2L, 1L));
    assertThat(server.run("HINCRBY h f2 5")).isEqualTo(5L);
    assertThat(log).containsExactly("HPERSIST h FIELDS 1 kept", "HDEL h f2", "HINCRBY h f2 5");
  }

  @Test
  void effectsDependNeitherOnTheTimeNorOnChance() {
    long now = server.nowMillis();
    recordEffects();
    server.run("HSETEX h FNX EX 5 FIELDS 2 a 1 b 2");
    server.run("HEXPIRE h 9 GT FIELDS 2 a none");
    server.run("HGETEX h PX 7 FIELDS 1 b");
    server.run("HGETEX h FIELDS 1 b");
    server.run("HINCRBYFLOAT h a 0.5");
    server.run("HINCRBYFLOAT h lasting 0.5");
    server.run("HSETEX h EX 0 FIELDS 1 b 3");
    server.run("SADD s a b c");
    Object popped = server.run("SPOP s");
    server.run("SPOP s 2");
    assertThat(log)
        .containsExactly(
            "HSETEX h PXAT " + (now + 5000) + " FIELDS 2 a 1 b 2",
            "HPEXPIREAT h " + (now + 9000) + " FIELDS 1 a",
            "HPEXPIREAT h " + (now + 7) + " FIELDS 1 b",
            "HSETEX h KEEPTTL FIELDS 1 a 1.5",
            "HSET h lasting 0.5",
            "HDEL h b",
            "SADD s a b c",
            "SREM s " + popped,
            "DEL s");
  }

  @Test
  void aFieldThatExpiresFailsAWatch() {
    server.run("HSETEX h PX 10 FIELDS 1 a 1");
    server.run("HSET h b 2");
    server.run("WATCH h");
    server.advance(11);
    server.run("MULTI");
    assertThat(server.run("EXEC")).isNull();
  }

  private void fill(int size) {
    List<Object> words = new ArrayList<>(List.of("HSETEX", "h", "PX", 10, "FIELDS", size));
    for (int i = 0; i < size; i++) {
      words.addAll(List.of("f" + i, i));
    }
    server.call(words.toArray());
  }

  private void recordEffects() {
    server
        .server
        .core()
        .setLog(
            effects -> {
              for (int i = 0; i < effects.count(); i++) {
                log.add(
                    effects
                        .encodedWords(i)
                        .toString()
                        .replaceAll("\\$\\d+\r\n", "")
                        .replace("\r\n", " ")
                        .strip());
              }
            });
  }
}
