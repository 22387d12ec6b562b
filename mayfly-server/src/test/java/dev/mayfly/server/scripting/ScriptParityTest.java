package dev.mayfly.server.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.Parity;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  @ParameterizedTest
  @ValueSource(strings = {"scripts.txt", "functions.txt"})
  void repliesAreValkeys(String file) throws IOException {
    try (InputStream in = getClass().getResourceAsStream(file)) {
      PARITY.check(new String(in.readAllBytes(), ISO_8859_1));
    }
  }

  @Test
  void aDeclaredKeyIsFoundAgainWhateverTheScriptHasDoneToIt() {
    String script =
        String.join(
            " ",
            "local seen = {}",
            "local function look() for _, key in ipairs(KEYS) do",
            "seen[#seen + 1] = redis.call('GET', key) end end",
            "look() redis.call('DEL', KEYS[1]) redis.call('SET', 'other', 'x') look()",
            "redis.call('SELECT', 1) look() redis.call('SELECT', 0)",
            "for i = 1, 5000 do redis.call('SET', i, i) end look()",
            "KEYS[2] = 'other' look() redis.call('FLUSHALL') look() return seen");
    PARITY.check("MSET a 1 b 2 c 3 d 4\nEVAL \"" + script + "\" 4 a b c d");
  }

  @Test
  void functionDumpsPassBothWays() {
    try (ServerProcess process = Peer.VALKEY.start();
        RespClient valkey = RespClient.connect(process.port());
        TestServer server = new TestServer()) {
      RespClient mayfly = server.connect();
      valkey.call("FUNCTION", "LOAD", library("theirs"));
      mayfly.call("FUNCTION", "LOAD", library("ours"));
      Object theirs = valkey.call("FUNCTION", "DUMP");
      assertThat(valkey.plain("FUNCTION", "RESTORE", mayfly.call("FUNCTION", "DUMP")))
          .isEqualTo("OK");
      assertThat(mayfly.plain("FUNCTION", "RESTORE", theirs)).isEqualTo("OK");
      assertThat(valkey.plain("FCALL", "ours", 0)).isEqualTo("ours");
      assertThat(mayfly.plain("FCALL", "theirs", 0)).isEqualTo("theirs");

      assertThat(mayfly.plain("FUNCTION", "RESTORE", theirs))
          .isEqualTo("-ERR Library theirs already exists");
      assertThat(mayfly.plain("FUNCTION", "RESTORE", theirs, "REPLACE")).isEqualTo("OK");
      assertThat(mayfly.plain("FCALL", "ours", 0)).isEqualTo("ours");
      assertThat(mayfly.plain("FUNCTION", "RESTORE", theirs, "FLUSH")).isEqualTo("OK");
      assertThat(mayfly.plain("FCALL", "ours", 0)).isEqualTo("-ERR Function not found");
    }
  }

  private static String library(String name) {
    return "#!lua name=%s\nredis.register_function('%s', function() return '%s' end)"
        .formatted(name, name, name);
  }
}
