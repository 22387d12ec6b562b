package dev.mayfly.server.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Timing;
import dev.mayfly.server.resp.Args;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LatencyTest {
  @AutoClose final TestServer server = new TestServer();

  @Test
  void keepsTheWorstSpikeOfEachSecond() {
    took("keys", 1, 50_000);
    assertThat(server.run("LATENCY DOCTOR").toString()).contains("is off");
    server.run("CONFIG SET latency-monitor-threshold 20000");
    long second = server.nowMillis() / 1000;
    took("keys", 1, 19_999);
    took("keys", 1, 80_000);
    took("keys", 1, 30_000);
    server.advance(1000);
    took("keys", 1, 40_000);
    assertThat(server.run("LATENCY HISTORY command"))
        .isEqualTo(List.of(List.of(second, 80_000L), List.of(second + 1, 40_000L)));
    assertThat(server.run("LATENCY LATEST"))
        .isEqualTo(List.of(List.of("command", second + 1, 40_000L, 80_000L, 150_000L, 3L)));
    assertThat(server.run("LATENCY GRAPH command").toString())
        .startsWith("command - high 80000 ms, low 40000 ms")
        .contains("\n# \n# \n##\n##\n");
    assertThat(server.run("LATENCY DOCTOR").toString()).contains("3 spikes, of 50000 ms");
    took("get", 1, 20_000);
    assertThat(server.run("LATENCY RESET fast-command nothing")).isEqualTo(1L);
    assertThat(server.run("LATENCY RESET")).isEqualTo(1L);
    assertThat(server.run("LATENCY LATEST")).isEqualTo(List.of());
  }

  @Test
  void aScriptsCommandsAllCountThoughFewAreTimed() {
    server.connect().call("EVAL", "for i = 1, 5000 do redis.call('PING') end", "0");
    Map<String, Object> found = Replies.fields(server.run("LATENCY HISTOGRAM ping"));
    assertThat(Replies.list(found.get("ping"))).startsWith("calls", 5000L);
  }

  @Test
  void histogramsCountEveryCallOnEveryLoopUntilReset() {
    for (RespClient client : List.of(server.connect(), server.connect())) {
      client.send("GET", "a").send("GET", "b").send("CLIENT", "ID").read();
      client.read();
      client.read();
    }
    Map<String, Object> found = Replies.fields(server.run("LATENCY HISTOGRAM get client nothing"));
    assertThat(found).containsOnlyKeys("get", "client|id");
    assertThat(Replies.list(found.get("get"))).startsWith("calls", 4L);

    server.run("CONFIG RESETSTAT");
    took("get", 3, 3);
    took("get", 1, 30);
    assertThat(server.run("LATENCY HISTOGRAM get"))
        .hasToString("[get, [calls, 4, histogram_usec, [1048, 3, 33554, 4]]]");
    assertThat(server.info("latency_percentiles_usec_get"))
        .matches("p50=10\\d\\d\\.\\d+,p99=30\\d{3}\\.\\d+,p99.9=.*");

    server.run("CONFIG SET latency-tracking no");
    server.run("SET a b");
    assertThat(server.run("LATENCY HISTOGRAM set")).isEqualTo(List.of());
  }

  @Test
  void aSlowRunOfQuickCallsSaysThatItIsOne() {
    took("get", 16, 50);
    assertThat(server.run("SLOWLOG GET").toString())
        .contains("50000, [get, ... (last of 16 calls timed together)]");
  }

  /** Reports calls as a dispatcher would, had they taken this long together. */
  private void took(String command, int calls, long millis) {
    Core core = server.server.core();
    try (var dispatcher = new Dispatcher(core)) {
      for (Timing timing : core.timings.all()) {
        timing.timed(
            dispatcher.tally(),
            core.sessions().openUnlisted(() -> {}),
            core.commands().lookUp(command),
            Args.of(command),
            calls,
            Duration.ofMillis(millis).toNanos());
      }
    }
  }
}
