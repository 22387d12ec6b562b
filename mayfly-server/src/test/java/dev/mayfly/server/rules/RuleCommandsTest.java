package dev.mayfly.server.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.doctor.RuleSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RuleCommandsTest {
  @AutoClose
  private final TestServer server = new TestServer("--rule", "a:", "ttl", "5M", "JITTER", "60s");

  @Test
  void theLongestPrefixWinsWhole() {
    server.run("RULE SET a:b: keepttl");
    server.run("RULE SET  ttl 90");
    assertThat(server.run("RULE MATCH a:c"))
        .isEqualTo(List.of("prefix", "a:", "options", "ttl 5m jitter 60s"));
    server.run("MSET a:b:1 v other v");
    assertThat(server.run("TTL a:b:1")).isEqualTo(-1L);
    assertThat(server.run("TTL other")).isEqualTo(90L);
    assertThat(server.run("RULE DEL ")).isEqualTo(1L);
    assertThat(server.run("RULE DEL ")).isEqualTo(0L);
    assertThat(server.run("RULE MATCH other")).isNull();
    assertThat(server.run("TTL other")).isEqualTo(90L);
  }

  @Test
  void aBadRuleIsRefusedWithItsCauseAndTheOldOneStays() {
    Object before = server.run("RULE LIST");
    Map.of(
            "ttl", "ttl needs a value",
            "ttl 0", "more than 0",
            "ttl -5", "needs a duration",
            "ttl 99999999999999999d", "at most 36500d",
            "ttl 1m ttl 2m", "given twice",
            "ttl 1m maxttl 59s", "longer than maxttl",
            "sliding", "needs a ttl",
            "jitter 101%", "percentage",
            "for\r\never", "unknown option \"for\\r\\never\"")
        .forEach(
            (options, cause) ->
                assertThat(server.run("RULE SET a: " + options))
                    .asString()
                    .startsWith("-ERR")
                    .contains(cause));
    assertThat(server.run("RULE LIST")).isEqualTo(before);
    assertThatThrownBy(() -> Config.defaults().with("rule", "a:"))
        .hasMessageContaining("at least one of");
  }

  @Test
  void configGetAndSetRoundTrip() {
    server.call("RULE", "SET", "rule", "expirelog", "rule", "noevict");
    server.call("RULE", "SET", "é \"x", "ttl", "1h");
    Object rules = server.run("RULE LIST");
    Object text = ((List<?>) server.run("CONFIG GET rule")).get(1);
    server.call("CONFIG", "SET", "rule", "");
    assertThat(server.run("RULE LIST")).isEqualTo(List.of());
    server.call("CONFIG", "SET", "rule", text);
    assertThat(server.run("RULE LIST")).isEqualTo(rules);
  }

  @Test
  void aRewriteKeepsTheRules(@TempDir Path dir) throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("mayfly.conf"), "rule b: ttl 1s\r\nRULE \"\" TTL 1H\r\nrule b: ttl 2s\r\n");
    Config config = Config.load(file);
    config.set(
        RuleSettings.RULE,
        RuleList.with(
            config.get(RuleSettings.RULE), RuleParser.parse(List.of("a b", "jitter", "2.5%"))));
    config.rewrite();
    assertThat(Config.load(file).format(RuleSettings.RULE))
        .isEqualTo("\"\" ttl 1h rule \"a b\" jitter 2.5% rule b: ttl 2s");
  }

  @Test
  void statsCountAndSurviveAChangeOfOptions() {
    server.run("SET a:1 v");
    server.run("RULE SET a: ttl 1s maxttl 2s");
    List.of("HSET a:2 f v", "SET a:3 v EX 9", "GET a:1", "GET a:1", "GET a:0", "GET b")
        .forEach(server::run);
    server.advance(1001);
    assertThat(counters())
        .isEqualTo(
            Map.of(
                "hits",
                2L,
                "misses",
                1L,
                "writes",
                3L,
                "expired",
                1L,
                "evicted",
                0L,
                "ttls_supplied",
                2L,
                "ttls_clamped",
                1L));
    server.run("CONFIG RESETSTAT");
    assertThat(counters().values()).containsOnly(0L);
  }

  private Map<String, Long> counters() {
    return RuleSummary.read(Endpoint.over(server.connect())).getFirst().counters();
  }
}
