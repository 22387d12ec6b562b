package dev.mayfly.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.Server;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.config.Config;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A brief soak, and proof that its checks can fail. */
class SoakTest {
  @AutoClose private final Server server;
  @AutoClose private final RespClient client;

  SoakTest() throws IOException {
    Config config =
        Config.fromArguments(
            List.of("--port", "0", "--bind", "127.0.0.1", "--save", "", "--threads", "1"));
    server = Server.start(config, InstantSource.system());
    client = RespClient.connect(server.port());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aBriefSoakPasses() {
    List<String> quickStart = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    assertThatCode(new Soak(Duration.ofSeconds(2), 100, 8, quickStart)::run)
        .doesNotThrowAnyException();
  }

  @Test
  void aWrongDurationIsRefused() throws IOException {
    assertThat(Soak.command(List.of("soon"))).isEqualTo(2);
  }

  @Test
  void moneyOutOfNowhereIsAFault() {
    Bank bank = new Bank(server.port(), server.port());

    assertFault(bank, "INCR " + Bank.PREFIX + 3, "the balances add up to 1");
  }

  @Test
  void anExtraBatonIsAFault() {
    assertFault(new Relay(server.port()), "LPUSH " + Relay.PREFIX + "2 a", "[a, a, b, c]");
  }

  @Test
  void anAlarmThatNobodySetIsAFault() {
    assertFault(new Alarms(server.port()), "SET alarm:0 x PX 1", "an alarm rang twice");
  }

  @Test
  void anUnexpectedErrorIsAFaultEvenInATransaction() {
    assertThatThrownBy(() -> Commands.run(client, "SET a 1;MULTI;LPUSH a x;EXEC"))
        .hasMessageContaining("WRONGTYPE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HSET h f 2",
        "PEXPIRE h 99999",
        "HPEXPIRE h 99999 FIELDS 1 f",
        "XREADGROUP GROUP g c STREAMS x >",
        "MOVE h 1",
        "SET new 1"
      })
  void anyDifferenceBetweenCopiesIsAFault(String change) {
    Commands.run(client, "HSET h f 1;XADD x 1 f v;XGROUP CREATE x g 0");
    Census before = Census.of(server.port());
    before.requireEqual("copy", Census.of(server.port()));
    Commands.run(client, change);

    assertThatThrownBy(() -> before.requireEqual("copy", Census.of(server.port())))
        .hasMessageContaining("the copy differs");
  }

  @Test
  void steadyGrowthIsAFaultButWarmingUpAndASpikeAreNot() {
    Vitals.requireFlat("a", run(i -> new Vitals(Math.min(i, 10) << 30, i == 25 ? 1L << 30 : 0, 9)));

    assertThatThrownBy(() -> Vitals.requireFlat("a", run(i -> new Vitals(i << 23, 0, 0))))
        .hasMessageContaining("resident bytes grew");
    assertThatThrownBy(() -> Vitals.requireFlat("a", run(i -> new Vitals(0, i << 20, 0))))
        .hasMessageContaining("heap bytes grew");
    assertThatThrownBy(() -> Vitals.requireFlat("a", run(i -> new Vitals(0, 0, 3 * i))))
        .hasMessageContaining("descriptors grew");
  }

  @Test
  void aWarningInTheLogIsAFaultUnlessItWasProvoked() {
    String provoked = "# Dropping client 7: its buffers are past client-output-buffer-limit\n";

    assertThat(Subject.complaints(provoked + "# An event loop failed\n"))
        .containsExactly("# An event loop failed");
  }

  private void assertFault(Workload workload, String sabotage, String message) {
    Crew crew = new Crew(0);
    workload.start(client, crew);
    Commands.run(client, sabotage);
    Patience.await("a fault", crew::isOver);

    assertThatThrownBy(crew::close).hasMessageContaining(message);
  }

  private static List<Vitals> run(LongFunction<Vitals> sample) {
    return LongStream.range(0, 30).mapToObj(sample).toList();
  }
}
