package dev.mayfly.server.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoEvictTest {
  private static final String VALUE = "v".repeat(2000);

  @ParameterizedTest
  @ValueSource(strings = {"allkeys-lru", "allkeys-random", "volatile-lfu", "volatile-ttl"})
  void everyOtherKeyGoesBeforeAWriteIsRefused(String policy) {
    try (TestServer server =
        new TestServer(
            "--maxmemory",
            "3mb",
            "--maxmemory-policy",
            policy,
            "--rule",
            "kept: ttl 1m noevict",
            "--rule",
            "c: ttl 1h")) {
      for (int key = 0; key < 2000; key++) {
        assertThat(server.call("SET", "c:" + key, VALUE)).isEqualTo("OK");
      }
      long kept = fill(server, 0);
      assertThat(kept).isGreaterThan(500);
      assertThat(server.run("DBSIZE")).isEqualTo(kept);

      // What is known of an exhausted store must not outlast a new victim, or the rule.
      for (int key = 0; key < 20; key++) {
        server.run("RENAME kept:" + key + " c:" + key);
      }
      kept = fill(server, kept);
      assertThat(server.run("DBSIZE")).isEqualTo(kept - 20);
      server.run("RULE DEL kept:");
      assertThat(server.call("SET", "c:last", VALUE)).isEqualTo("OK");
    }
  }

  /** Writes protected keys until one is refused, and returns its number. */
  private static long fill(TestServer server, long first) {
    for (long key = first; ; key++) {
      Object reply = server.call("SET", "kept:" + key, VALUE);
      if (!reply.equals("OK")) {
        assertThat(reply).asString().startsWith("-OOM");
        return key;
      }
      assertThat(key).isLessThan(2000);
    }
  }
}
