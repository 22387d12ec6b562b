package dev.mayfly.server.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.doctor.Report.Finding;
import dev.mayfly.server.doctor.Report.Prefix;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each test plants one fault in an otherwise healthy Valkey. */
class DoctorTest {
  private static final String[] HEALTHY = {
    "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lfu"
  };

  private ServerProcess server;
  private RespClient client;

  @BeforeEach
  void start() {
    start(Peer.VALKEY);
  }

  private void start(Peer peer) {
    server = peer.start(HEALTHY);
    client = RespClient.connect(server.port());
  }

  @AfterEach
  void stop() {
    client.close();
    server.close();
  }

  @Test
  void aHealthyServerRaisesNothing() {
    assertThat(examine().findings()).isEmpty();
    Keys.healthy(client, "product:", 5000);
    Keys.expiring(client, "jittered:", 20_000, i -> 300_000 + i * 3);
    Keys.expiring(client, "turning-over:", 5000, i -> 1 + i * 2);
    Keys.immortal(client, "setting:", 5);
    assertThat(examine().findings()).isEmpty();
  }

  @Test
  void keysThatNeverExpire() {
    Keys.healthy(client, "product:", 1000);
    Keys.expiring(client, "cart:", 1000, i -> i < 400 ? 0 : 7_000_000 + i * 100);
    Finding finding = only("no-ttl");
    assertThat(finding.evidence())
        .singleElement()
        .asString()
        .startsWith("400 keys under cart: (40%) have no TTL and hold ");
    assertThat(finding.config()).containsExactly("rule cart: ttl 2h");
    assertThat(finding.estimated()).isFalse();
  }

  @Test
  void keysDueTogether() {
    Keys.healthy(client, "product:", 5000);
    Keys.expiring(client, "price:", 2000, _ -> 1_815_000);
    Finding finding = only("expiry-cliff");
    assertThat(finding.evidence().getFirst())
        .startsWith("2,000 keys under price: (100%) expire within 5s of each other, in 30m");
    assertThat(finding.config()).containsExactly("rule price: jitter 4m");
    assertThat(examine().forecast().keysDue().get(60)).isBetween(2000L, 2100L);
  }

  @Test
  void twoTroublesOfOnePrefixShareOneRule() {
    Keys.expiring(client, "price:", 3000, i -> i < 1000 ? 0 : 300_000);
    assertThat(examine().findings())
        .hasSize(2)
        .allSatisfy(f -> assertThat(f.config()).containsExactly("rule price: ttl 5m jitter 1m"));
  }

  @Test
  void troubleSpreadOverManyPrefixes() {
    Keys.healthy(client, "product:", 5000);
    for (int i = 0; i < 10; i++) {
      Keys.expiring(client, "kind" + i + ":", 220, n -> n < 20 ? 0 : 300_000);
    }
    assertThat(examine().findings())
        .extracting(Finding::id)
        .containsExactly("expiry-cliff", "no-ttl");
  }

  @Test
  void noMemoryLimit() {
    client.text("CONFIG", "SET", "maxmemory", 0);
    assertThat(only("no-maxmemory").config()).containsExactly("maxmemory 64mb");
  }

  @Test
  void noevictionOnAPureCache() {
    client.text("CONFIG", "SET", "maxmemory-policy", "noeviction");
    Keys.healthy(client, "product:", 1000);
    assertThat(only("noeviction-cache").config()).containsExactly("maxmemory-policy allkeys-lfu");
    Keys.immortal(client, "order:", 1000);
    only("no-ttl");
  }

  @Test
  void volatilePolicyWithFewTtls() {
    client.text("CONFIG", "SET", "maxmemory-policy", "volatile-lru");
    Keys.healthy(client, "product:", 50);
    assertThat(examine().findings()).isEmpty();
    Keys.immortal(client, "page:", 950);
    List<Finding> findings = examine().findings();
    assertThat(findings).extracting(Finding::id).containsExactly("no-ttl", "volatile-without-ttl");
    assertThat(findings.getLast().evidence())
        .containsExactly("maxmemory-policy is volatile-lru, and 50 of 1,000 keys (5%) have a TTL");
  }

  @Test
  void steadilyRisingEvictions() {
    client.text("CONFIG", "SET", "maxmemory", "3mb");
    int[] written = {0};
    Consumer<Duration> overfill =
        _ -> {
          for (int i = 0; i < 40; i++) {
            client.text("SET", "page:" + written[0]++, new byte[100_000], "EX", 600);
          }
        };
    overfill.accept(Duration.ZERO);
    assertThat(examine().findings()).as("evictions that are over").isEmpty();
    assertThat(new Doctor(Endpoint.over(client), 1000, overfill).examine().findings())
        .extracting(Finding::id)
        .containsExactly("rising-evictions");
  }

  @Test
  @Timeout(60)
  void fragmentationThatAmountsToRealMemory() {
    assertThat(info().decimal("mem_fragmentation_ratio")).as("empty").isGreaterThan(1.5);
    assertThat(examine().findings()).isEmpty();
    client.text("CONFIG", "SET", "hz", 500);
    client.number(
        "EVAL",
        """
        local value = string.rep('x', 1000)
        for i = 1, 80000 do redis.call('SET', 'page:' .. i, value, 'EX', 600 + i) end
        for i = 1, 80000 do if i % 4 > 0 then redis.call('DEL', 'page:' .. i) end end
        return 0
        """,
        0);
    // Valkey measures its resident size on a timer.
    while (info().number("used_memory_rss") < 64 * Units.MEGABYTE) {
      Doctor.sleep(Duration.ofMillis(10));
    }
    assertThat(only("fragmentation").evidence().getFirst()).contains("MB are held and not used");
  }

  @Test
  void aSampleIsBoundedScaledUpAndMarked() {
    Keys.healthy(client, "product:", 30_000);
    client.text("SELECT", 3);
    Keys.immortal(client, "page:", 5000);
    Keys.healthy(client, "user:", 5000);
    List<Double> progress = new ArrayList<>();
    Report report =
        new Doctor(Endpoint.over(client), 8000, _ -> {}).examine(_ -> true, progress::add);

    assertThat(report.sampledKeys()).isBetween(8000, 8700);
    assertThat(report.estimated()).isTrue();
    assertThat(progress).isSorted().endsWith(1.0);
    Prefix products = report.prefixes().getFirst();
    assertThat(products.keys()).isEqualTo(30_000);
    assertThat(products.ttlMillis().median()).isCloseTo(1_800_000L, withinPercentage(10));
    assertThat(report.prefixes().stream().mapToLong(Prefix::keysWithoutTtl).sum())
        .isCloseTo(5000, withinPercentage(15));
    assertThat(report.findings().getFirst().evidence().getFirst()).startsWith("~");
  }

  @Test
  void needsOnlyReadCommandsAndSurvivesWithoutMemoryUsage() {
    Keys.immortal(client, "page:", 200);
    client.text("ACL", "SETUSER", "default", "-@all", "+info", "+select", "+scan", "+pttl");
    assertThat(examine().prefixes()).containsExactly(new Prefix("page:", 200, 200, null, null));
  }

  @Test
  void readsRedisToo() {
    stop();
    start(Peer.REDIS);
    Keys.immortal(client, "page:", 200);
    only("no-ttl");
    assertThat(examine().server().product()).isEqualTo("redis");
  }

  private Finding only(String id) {
    List<Finding> findings = examine().findings();
    assertThat(findings).extracting(Finding::id).containsExactly(id);
    return findings.getFirst();
  }

  private Report examine() {
    return new Doctor(Endpoint.over(client), 100_000, _ -> {}).examine();
  }

  private Info info() {
    return Endpoint.over(client).info();
  }
}
