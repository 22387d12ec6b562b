package dev.mayfly.server.introspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.Parity;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Settings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigCommandsTest {
  @AutoClose private static final Parity parity = new Parity();

  @Test
  void repliesAreValkeys() {
    parity.check(
        """
        CONFIG SET maxmemory 1GB MAXMEMORY-POLICY volatile-TTL
        CONFIG GET MaxMemory
        CONFIG GET maxmemory-p* maxmemory-policy
        CONFIG GET nothing*
        CONFIG SET timeout 500 maxmemory x
        CONFIG GET timeout
        CONFIG SET maxmemory 0 maxmemory-policy noeviction
        CONFIG SET lua-time-limit 4000 busy-reply-threshold 5000
        CONFIG GET lua-time-limit
        CONFIG SET timeout 1 Timeout 2
        CONFIG SET timeout 1 x
        CONFIG SET timeout -1
        CONFIG SET protected-mode maybe
        CONFIG SET maxmemory-samples 65
        CONFIG SET maxmemory-clients 101%
        CONFIG SET notify-keyspace-events Q
        CONFIG SET client-output-buffer-limit "normal 1"
        CONFIG SET client-output-buffer-limit "nobody 1 1 1"
        CONFIG SET client-output-buffer-limit "pubsub 33mb 8m 61"
        CONFIG GET client-output-buffer-limit
        CONFIG SET save 1
        CONFIG SET databases 1
        CONFIG SET dir /
        CONFIG SET nothing 1
        CONFIG SET activerehashing NO
        CONFIG GET activerehashing
        CONFIG REWRITE
        CONFIG nothing
        CONFIG
        """);
  }

  @Test
  void aNewLimitTakesEffect() {
    try (TestServer server = new TestServer()) {
      server.run("CONFIG SET maxmemory 1");
      assertThat(server.run("SET a b").toString()).contains("OOM");
      server.run("CONFIG SET maxmemory 0");
      assertThat(server.run("SET a b")).isEqualTo("OK");
    }
  }

  @Test
  void aVetoNamesItsSettingAndChangesNothing() {
    try (TestServer server = new TestServer()) {
      server
          .server
          .core()
          .config()
          .watch(
              Settings.MAXCLIENTS,
              clients -> {
                if (clients == 13) {
                  throw new ConfigException("unlucky");
                }
              });
      assertThat(server.run("CONFIG SET timeout 500 maxclients 13").toString())
          .contains("'maxclients') - unlucky");
      assertThat(server.run("CONFIG GET timeout")).isEqualTo(List.of("timeout", "0"));
    }
  }

  @Test
  void aPasswordIsTheSameBytesInConfigAndAuth() {
    byte[] password = "pässwörd".getBytes(UTF_8);
    try (TestServer server = new TestServer()) {
      server.call("CONFIG", "SET", "requirepass", password);
      assertThat(server.connect().plain("AUTH", password)).isEqualTo("OK");
    }
  }

  @Test
  void protectedSettingsCanBeOpenedToLocalClients(@TempDir Path folder) {
    try (TestServer server = new TestServer("--enable-protected-configs", "local")) {
      assertThat(server.call("CONFIG", "SET", "dir", folder.toString())).isEqualTo("OK");
      assertThat(server.run("CONFIG GET dir")).isEqualTo(List.of("dir", folder.toString()));
    }
  }

  @Test
  void resetStatZeroesTheCounters() {
    try (TestServer server = new TestServer()) {
      server.run("GET missing");
      assertThat(server.info("keyspace_misses")).isEqualTo("1");
      server.run("CONFIG RESETSTAT");
      assertThat(server.info("keyspace_misses")).isEqualTo("0");
    }
  }
}
