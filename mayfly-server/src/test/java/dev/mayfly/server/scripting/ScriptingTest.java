package dev.mayfly.server.scripting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ScriptingTest {
  @AutoClose private final TestServer server = new TestServer();

  @Test
  void theExampleShortensOnlyAnExistingTtl() throws IOException {
    String shorten = Files.readString(Path.of("../examples/shorten.lua"));
    server.run("SET long v EX 300");
    server.run("SET short v EX 60");
    server.run("SET forever v");
    List<String> keys = List.of("long", "short", "forever", "missing");
    assertThat(keys.stream().map(key -> server.call("EVAL", shorten, 1, key, 120_000)))
        .containsExactly(1L, 0L, 0L, 0L);
    assertThat(keys.stream().map(key -> server.call("TTL", key)))
        .containsExactly(120L, 60L, -1L, -2L);
    assertThat(server.call("EVAL", shorten, 1, "long", "soon"))
        .asString()
        .startsWith("-ERR the TTL");
  }

  @Test
  void scriptsAreAtomicAcrossLoopsAndUndeclaredKeys() {
    String transfer =
        "for i = 1, 8 do redis.call('set', 'k' .. i, (redis.call('get', 'k' .. i) or 0) + 1) end";
    List<CompletableFuture<Void>> writers = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      RespClient client = server.connect();
      Runnable write =
          () -> IntStream.range(0, 1000).forEach(_ -> client.call("EVAL", transfer, 0));
      writers.add(CompletableFuture.runAsync(write, task -> new Thread(task).start()));
    }
    while (!writers.stream().allMatch(CompletableFuture::isDone)) {
      assertThat(new HashSet<>((List<?>) server.run("MGET k1 k2 k3 k4 k5 k6 k7 k8"))).hasSize(1);
    }
    assertThat(server.run("GET k8")).isEqualTo("2000");
  }

  @Test
  void theClockStandsStill() {
    AtomicLong millis = new AtomicLong(System.currentTimeMillis());
    try (TestServer racing = new TestServer(() -> Instant.ofEpochMilli(millis.addAndGet(1000)))) {
      String script =
          """
          local function now() return table.concat(redis.call('time'), '.') end
          local before = now()
          redis.call('set', 'k', 'v', 'px', 1)
          for i = 1, 1000 do redis.call('ping') end
          return {redis.call('pttl', 'k'), now() == before}
          """;
      assertThat(racing.call("EVAL", script, 0)).isEqualTo(List.of(1L, 1L));
    }
  }

  @Test
  void evalScriptsAreBoundedAndSpareLoadedOnes() {
    Object loaded = server.call("SCRIPT", "LOAD", "return 'loaded'");
    server.call("EVAL", "return 'promoted'", 0);
    Object promoted = server.call("SCRIPT", "LOAD", "return 'promoted'");
    for (int i = 0; i < 600; i++) {
      server.call("EVAL", "return " + i, 0);
      server.call("EVAL", "return 0", 0);
    }
    assertThat(server.info("number_of_cached_scripts")).isEqualTo("502");
    assertThat(server.info("evicted_scripts")).isEqualTo("100");
    assertThat(
            server.call(
                "SCRIPT", "EXISTS", loaded, promoted, digest("return 0"), digest("return 1")))
        .isEqualTo(List.of(1L, 1L, 1L, 0L));
  }

  @Test
  void excessesEndInAnErrorAndHarmNothing() {
    assertThat(server.call("EVAL", "return ('x'):rep(2^31 - 1)", 0))
        .asString()
        .startsWith("-ERR not enough memory");
    assertThat(server.call("EVAL", "local function f() return 1 + f() end f()", 0))
        .asString()
        .contains("stack overflow");
    assertThat(server.call("EVAL", " ".repeat(Sandbox.MAX_SOURCE_BYTES + 1), 0))
        .asString()
        .contains("at most");
    assertThat(server.call("EVAL", "KEYS[1] = 'left' return 1", 0)).isEqualTo(1L);
    assertThat(server.call("EVAL", "return #KEYS", 0)).isEqualTo(0L);
  }

  @Test
  void aTranslatedScriptSeesEachRunsArguments() {
    String script = "local sum = 0 for i = 1, 20000 do sum = sum + #KEYS + ARGV[1] end return sum";
    for (long run = 0; run < 600; run++) {
      assertThat(server.call("EVAL", script, 1, "key", run)).isEqualTo(20_000 * (run + 1));
    }
  }

  @Test
  void madeUpErrorCodesCannotCrowdOutTheServers() {
    for (int code = 0; code < 130; code++) {
      server.call("EVAL", "return redis.error_reply('CODE' .. ARGV[1] .. ' why')", 0, code);
    }
    server.call("GET");
    assertThat(server.info("errorstat_ERRORSTATS_OVERFLOW")).isEqualTo("count=2");
    assertThat(server.info("errorstat_ERR")).isEqualTo("count=1");
  }

  @Test
  void aCommandsErrorIsCountedOnce() {
    server.call("EVAL", "return redis.call('select', 99)", 0);
    assertThat(server.info("errorstat_ERR")).isEqualTo("count=1");
    assertThat(server.info("cmdstat_eval")).contains("failed_calls=1");
    server.call("EVAL", "return redis.error_reply('MY_CODE why')", 0);
    assertThat(server.info("errorstat_MY_CODE")).isEqualTo("count=1");
  }

  @Test
  void aScriptIsLoggedByItsEffects() {
    List<String> logged = Collections.synchronizedList(new ArrayList<>());
    server
        .server
        .core()
        .setLog(
            effects ->
                IntStream.range(0, effects.count())
                    .forEach(
                        i ->
                            logged.add(
                                effects
                                    .encodedWords(i)
                                    .toString()
                                    .replaceAll("\\$\\d+\r\n|\r\n", " ")
                                    .strip())));
    server.call(
        "EVAL",
        """
        redis.call('incr', 'a') redis.call('get', 'a')
        redis.set_repl(redis.REPL_NONE) redis.call('incr', 'b')
        redis.set_repl(redis.REPL_ALL) redis.call('incr', 'c')
        """,
        0);
    server.run("FUNCTION FLUSH");
    assertThat(logged).containsExactly("incr  a", "incr  c", "FUNCTION  FLUSH");
  }

  @Test
  void aScriptThatDeclaresWritesIsRefusedWhereWritesAre() {
    server
        .server
        .core()
        .gates
        .add(
            call -> {
              if (call.command().has(Flag.WRITE)) {
                throw new CommandError("READONLY No writes.");
              }
              return true;
            });
    assertThat(server.call("EVAL", "#!lua\nreturn 1", 0)).isEqualTo("-READONLY No writes.");
    assertThat(server.call("EVAL", "#!lua flags=no-writes\nreturn 1", 0)).isEqualTo(1L);
    assertThat(server.call("EVAL", "return redis.call('del', 'k')", 0))
        .asString()
        .startsWith("-READONLY No writes. script:");
  }

  @Test
  void collectionsArriveInBothProtocols() {
    server.run("HSET h f v");
    server.run("SADD s m");
    String read = "return cjson.encode{redis.call('hgetall', 'h'), redis.call('smembers', 's')}";
    assertThat(server.call("EVAL", read, 0)).isEqualTo("[[\"f\",\"v\"],[\"m\"]]");
    assertThat(server.call("EVAL", "redis.setresp(3) " + read, 0))
        .isEqualTo("[{\"map\":{\"f\":\"v\"}},{\"set\":{\"m\":true}}]");
  }

  private static String digest(String source) {
    return Sha1.hex(source.getBytes(UTF_8));
  }
}
