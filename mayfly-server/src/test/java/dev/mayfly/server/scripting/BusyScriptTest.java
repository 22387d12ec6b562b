package dev.mayfly.server.scripting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BusyScriptTest {
  private static final String KILLED = "-ERR Script killed by user with SCRIPT KILL.";

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void anyEndlessScriptCanBeKilled(String loops) {
    try (TestServer server = start(loops)) {
      RespClient runner = server.connect();
      for (String script :
          List.of(
              "while true do end",
              "while true do pcall(function() while true do redis.pcall('ping') end end) end",
              "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
              "string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')")) {
        runner.send("EVAL", script, 0).send("ECHO", "next").flush();
        awaitBusy(server);
        assertThat(server.run("FUNCTION KILL")).asString().startsWith("-BUSY");
        assertThat(server.run("SCRIPT KILL")).isEqualTo("OK");
        assertThat(Replies.plain(runner.read())).asString().startsWith(KILLED);
        assertThat(Replies.plain(runner.read())).isEqualTo("next");
        assertThat(server.run("GET key")).isNull();
      }
    }
  }

  @Test
  void aFunctionIsDescribedAndKilled() {
    try (TestServer server = start("1")) {
      server.call(
          "FUNCTION",
          "LOAD",
          "#!lua name=l\nredis.register_function('spin', function() while true do end end)");
      RespClient runner = server.connect();
      runner.send("FCALL", "spin", 0).flush();
      awaitBusy(server);
      assertThat(server.run("FUNCTION STATS"))
          .asString()
          .contains("name, spin, command, [FCALL, spin, 0]");
      assertThat(server.run("FUNCTION KILL")).isEqualTo("OK");
      assertThat(Replies.plain(runner.read()))
          .asString()
          .contains("killed by user with FUNCTION KILL");
    }
  }

  @Test
  void aScriptThatHasWrittenYieldsOnlyToShutdown() {
    try (TestServer server = start("1")) {
      server.connect().send("EVAL", "redis.call('set', 'a', 1) while true do end", 0).flush();
      awaitBusy(server);
      assertThat(server.run("SCRIPT KILL")).asString().startsWith("-UNKILLABLE");
      assertThat(server.run("SHUTDOWN")).asString().startsWith("-BUSY");
      server.connect().send("SHUTDOWN", "NOSAVE").flush();
      TestServer.await(() -> server.server.core().shutdown().isDone());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void stoppingKeepsNothingOfAScriptThatHasWritten(String appendonly, @TempDir Path dir) {
    String[] flags = {
      "--dir",
      dir.toString(),
      "--appendonly",
      appendonly,
      "--save",
      "3600 1",
      "--busy-reply-threshold",
      "1"
    };
    TestServer busy = new TestServer(flags);
    busy.run("SET earlier 1");
    busy.run("SAVE");
    busy.connect().send("EVAL", "redis.call('set', 'half', 1) while true do end", 0).flush();
    awaitBusy(busy);
    assertThatThrownBy(busy::close).hasMessageContaining("The last writes were not saved");
    try (TestServer server = new TestServer(flags)) {
      assertThat(server.run("KEYS *")).isEqualTo(List.of("earlier"));
    }
  }

  @Test
  void aLibraryThatNeverFinishesLoadingIsRefused() {
    try (TestServer server = start("1")) {
      assertThat(server.call("FUNCTION", "LOAD", "#!lua name=l\nwhile true do end"))
          .isEqualTo("-ERR Error registering functions: ERR FUNCTION LOAD timeout");
    }
  }

  private static TestServer start(String loops) {
    return new TestServer("--threads", loops, "--busy-reply-threshold", "1");
  }

  private static void awaitBusy(TestServer server) {
    TestServer.await(() -> String.valueOf(server.run("GET key")).startsWith("-BUSY"));
  }
}
