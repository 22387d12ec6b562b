package dev.mayfly.server.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Bulk;
import dev.mayfly.server.doctor.Doctor;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.doctor.Keys;
import dev.mayfly.server.doctor.RuleSummary;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is made of the replies to RULE LIST and RULE STATS, which are canned here. */
class RulesTest {
  private static final Bulk HOSTILE = new Bulk(Keys.HOSTILE.getBytes(ISO_8859_1));
  private static final List<Object> LIST =
      List.of(
          List.of("prefix", HOSTILE, "options", "ttl 5m"),
          List.of("prefix", "p", "options", "ttl 1h jitter 1s noevict"));
  private static final List<Object> STATS = List.of(List.of("prefix", HOSTILE, "hits", 7L));

  @AutoClose final TestServer server = new TestServer();

  private final Endpoint withRules =
      new Endpoint() {
        private final Endpoint real = Endpoint.over(server.connect());

        @Override
        public List<Object> pipeline(List<Object[]> commands) {
          if (commands.isEmpty() || !commands.getFirst()[0].equals("RULE")) {
            return real.pipeline(commands);
          }
          return List.of(commands.getFirst()[1].equals("LIST") ? LIST : STATS);
        }

        @Override
        public void close() {
          real.close();
        }
      };

  @Test
  void aHostilePrefixStaysOneLabel() {
    String label = Keys.HOSTILE_AS_TEXT.replace("\\", "\\\\").replace("\"", "\\\"");
    assertThat(new String(Metrics.render(withRules.info(), RuleSummary.read(withRules)), UTF_8))
        .contains("\nmayfly_rule_hits_total{prefix=\"" + label + "\"} 7.0\n");
  }

  @Test
  void aSuggestedRuleKeepsTheOptionsOfTheOneThatItReplaces() {
    Keys.expiring(server.connect(), "price:", 2000, _ -> 300_000);
    assertThat(new Doctor(withRules, 5000, _ -> {}).examine().findings().getFirst().config())
        .containsExactly("rule price: ttl 1h noevict jitter 1m");
  }
}
