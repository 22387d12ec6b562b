package dev.mayfly.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.engine.evict.EvictionPolicy;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

class ConfigTest {
  private final Config config = Config.defaults();

  @ParameterizedTest
  @CsvSource({
    "maxmemory, 1GB, 1073741824",
    "maxmemory, 2m, 2000000",
    "maxmemory, 7b, 7",
    "MaxMemory-Policy, AllKeys-LFU, allkeys-lfu",
    "lua-time-limit, 7, 7",
    "maxmemory-clients, 5%, 5%",
    "notify-keyspace-events, mEKdtexzhsl$gn, AKEm",
    "notify-keyspace-events, Enx, xnE",
    "save, 60 1 5 100, 60 1 5 100",
    "activedefrag, YES, yes",
    "hash-max-ziplist-value, 1kb, 1024",
    "client-output-buffer-limit, replica 1k 2 3, normal 0 0 0 slave 1000 2 3 pubsub 33554432 8388608 60"
  })
  void valuesReadBackAsInValkey(String name, String given, String shown) {
    assertThat(config.with(name, given).format(Catalog.find(name).orElseThrow())).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "maxmemory, 1.5gb, must be a memory value",
    "maxmemory, 9999999999999gb, must be a memory value",
    "maxmemory, -1, must be a memory value",
    "port, 65536, between 0 and 65535",
    "timeout, soon, couldn't be parsed",
    "maxmemory-clients, 101%, less or equal to 100",
    "save, 60, Invalid save parameters",
    "dir, /no/such/folder, No such file",
    "hz, often, must be a memory value",
    "cluster-enabled, yes, not safe",
    "loadmodule, x.so, not safe",
    "maxmemroy, 1gb, no setting has this name"
  })
  void badValuesSayWhy(String name, String given, String reason) {
    assertThatThrownBy(() -> config.with(name, given)).hasMessageContaining(reason);
  }

  @Test
  void everyDefaultReadsBackFromItsOwnText() {
    for (Setting<?> setting : Catalog.all()) {
      config.change().parse(setting, config.format(setting)).commit();
      assertThat(config.get(setting)).as(setting.name()).isEqualTo(setting.defaultValue());
    }
  }

  @ParameterizedTest
  @EnumSource
  void everySettingOfAPeerIsTakenWithItsValue(Peer peer) {
    try (ServerProcess server = peer.start();
        Jedis client = new Jedis("127.0.0.1", server.port())) {
      Map<String, String> settings = client.configGet("*");
      assertThat(settings).hasSizeGreaterThan(150);
      settings.forEach(
          (name, value) -> {
            assertThat(Catalog.find(name)).as(name).isPresent();
            Setting<?> setting = Catalog.find(name).orElseThrow();
            assertThat(config.with(name, value).format(setting)).as(name).isEqualTo(value);
          });
    }
  }

  @Test
  void aVetoRollsTheWholeChangeBack() {
    List<Long> seen = new ArrayList<>();
    config.watch(Settings.MAXMEMORY, seen::add);
    config.watch(
        Settings.TIMEOUT,
        seconds -> {
          if (seconds == 13) {
            throw new ConfigException("unlucky");
          }
        });
    Config.Change change =
        config.change().parse(Settings.MAXMEMORY, "5").parse(Settings.TIMEOUT, "13");

    assertThatThrownBy(change::commit).hasMessage("unlucky");
    assertThat(change.vetoed()).contains(Settings.TIMEOUT);
    assertThat(seen).containsExactly(0L, 5L, 0L);
    assertThat(config.get(Settings.TIMEOUT)).isZero();
  }

  @Test
  void clientsAlwaysHaveAFiniteCap() {
    assertThat(config.get(Settings.MAXMEMORY_CLIENTS).bytes(1 << 20)).isEqualTo(2L << 30);
    ClientMemoryLimit tenth =
        config.with("maxmemory-clients", "10%").get(Settings.MAXMEMORY_CLIENTS);
    assertThat(tenth.bytes(50_000_000)).isEqualTo(5_000_000);
    assertThat(tenth.bytes(0)).isEqualTo(2L << 30);
  }

  @Test
  void theLetterAStandsForItsClasses() {
    KeyspaceEvents events = KeyspaceEvents.of("AK");
    assertThat("g$lshzxetdKEmn".chars().filter(letter -> !events.has((char) letter)))
        .containsExactly((int) 'E', (int) 'm', (int) 'n');
    assertThat(KeyspaceEvents.of("$").has('d')).isFalse();
  }

  @Test
  void flagsTakeValkeysForms() {
    Config parsed =
        Config.fromArguments(
            List.of(
                "--bind",
                "127.0.0.1",
                "::1",
                "--port 7000",
                "--timeout=3",
                "--save",
                "--requirepass",
                "--x y",
                "--maxmemory-policy",
                "allkeys-lru",
                "--save",
                "60 1",
                "--save",
                "5",
                "9"));

    assertThat(parsed.get(Settings.BIND)).containsExactly("127.0.0.1", "::1");
    assertThat(parsed.get(Settings.PORT)).isEqualTo(7000);
    assertThat(parsed.get(Settings.TIMEOUT)).isEqualTo(3);
    assertThat(parsed.get(Settings.REQUIREPASS)).isEqualTo("--x y");
    assertThat(parsed.get(Settings.MAXMEMORY_POLICY)).isEqualTo(EvictionPolicy.ALLKEYS_LRU);
    assertThat(parsed.format(Settings.SAVE)).isEqualTo("60 1 5 9");
  }

  @Test
  void aBadFlagIsNamed() {
    assertThatThrownBy(() -> Config.fromArguments(List.of("--port", "--timeout", "1")))
        .hasMessage("--port: wrong number of arguments");
    assertThatThrownBy(() -> Config.fromArguments(List.of("-p", "1")))
        .hasMessageStartingWith("-p: expected a flag");
  }
}
