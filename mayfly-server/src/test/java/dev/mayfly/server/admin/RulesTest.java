package dev.mayfly.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.doctor.Doctor;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.doctor.Keys;
import dev.mayfly.server.doctor.RuleSummary;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the metrics and the doctor make of a server's rules. */
class RulesTest {
  @AutoClose final TestServer server = new TestServer();
  @AutoClose final Endpoint visitor = LocalEndpoint.open(server.server.core());

  @Test
  void aHostilePrefixStaysOneLabelAndSamplingIsNoHit() {
    String hostile = Keys.HOSTILE.replace("\377", ""); // a rule's prefix must be UTF-8
    assertThat(server.call("RULE", "SET", hostile, "ttl", "5m")).isEqualTo("OK");
    Keys.immortal(server.connect(), hostile, 7);
    new Doctor(visitor, 5000, _ -> {}).examine();
    String text = Keys.HOSTILE_AS_TEXT.replace("\\xff", "");
    String prefix = text.replace("\\", "\\\\").replace("\"", "\\\"");
    String label = "{prefix=\"" + prefix + "\"} ";
    assertThat(new String(Metrics.render(visitor.info(), RuleSummary.read(visitor)), UTF_8))
        .contains("\nmayfly_rule_ttls_supplied_total" + label + "7.0\n")
        .contains("\nmayfly_rule_ttls_clamped_total" + label + "0.0\n")
        .contains("\nmayfly_rule_hits_total" + label + "0.0\n");
  }

  @Test
  void aSuggestedRuleKeepsTheOptionsOfTheOneThatItReplaces() {
    server.run("RULE SET p ttl 1h jitter 1s noevict");
    Keys.expiring(server.connect(), "price:", 2000, _ -> 300_000);
    assertThat(new Doctor(visitor, 5000, _ -> {}).examine().findings().getFirst().config())
        .containsExactly("rule price: ttl 1h noevict jitter 1m");
    assertThat(server.run("RULE SET price: ttl 1h noevict jitter 1m")).isEqualTo("OK");
  }
}
