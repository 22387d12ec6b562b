package dev.mayfly.server.limits;

import static dev.mayfly.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.RespClient;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits on what one command or script may take. */
class CommandLimitsTest {
  private static final String NO_HEAP = "-OOM command needs more than a quarter of the Java heap";

  @RegisterExtension final CappedServer server = new CappedServer();

  @ParameterizedTest
  @ValueSource(strings = {"SETRANGE k 536870912 x", "SETBIT k 4294967296 1"})
  void aStringCannotGrowPastTheLongestValue(String command) {
    assertThat(run(command)).containsAnyOf("exceeds maximum allowed size", "out of range");
  }

  @Test
  void dataIsLimited() {
    server.with(
        "maxmemory", "4mb", () -> assertThat(run("SETRANGE k 9000000 x")).startsWith("-OOM"));
  }

  @Test
  void aKeyspaceLargerThanTheHeapIsNotCopiedToIt() {
    String fill =
        "for i = 1, 80 do local name = i .. ('x'):rep(2^20) "
            + "redis.call('set', name, 1) redis.call('sadd', 'k', name) end";
    server.call("EVAL", fill, 0);
    assertThat(run("SCAN 0 COUNT 1000")).isEqualTo(NO_HEAP);
    assertThat(run("SORT k ALPHA")).isEqualTo(NO_HEAP);
    assertThat(server.call("EVAL", "return #redis.call('keys', '*')", 0))
        .startsWith("-ERR not enough memory");
    server.assertDrops(server.connect().send("KEYS", "*").flush(), "maxmemory-clients");
  }

  @Test
  void sortCannotMultiplyItsResultWithoutEnd() {
    Object[] words = new Object[10_000];
    Arrays.setAll(words, index -> index == 0 ? "RPUSH" : "k");
    server.call(words);
    Arrays.setAll(
        words, index -> index == 0 ? "SORT" : index == 1 ? "k" : index % 2 == 0 ? "GET" : "#");
    words[2] = "BY";
    assertThat(server.call(words)).isEqualTo(NO_HEAP);
  }

  @Test
  void lcsIsLimited() {
    run("SETRANGE long 100000000 x");
    run("SETRANGE short 20000 x");
    assertThat(run("LCS missing long")).isEqualTo(NO_HEAP);
    assertThat(run("LCS short short")).contains("exceeds proto-max-bulk-len");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          return ('x'):rep(2^30)                                        | not enough memory
          local t = {} for i = 1, 1e9 do t[i] = {} end                  | not enough memory
          redis.call('sadd', 'k', 'a') redis.call('srandmember', 'k', -2^50) | not enough memory
          local function f() return 1 + f() end f()                     | stack overflow
          local function f() return assert(pcall(f)) end f()            | C stack overflow
          return cjson.decode(('['):rep(1001))                          | too many nested
          return cmsgpack.unpack(('\\145'):rep(1001))                   | stack overflow
          return ('a'):rep(5000):match(('a?'):rep(5000))                | pattern too complex
          return unpack({}, 1, 8001)                                    | too many results
          return assert(loadstring(('('):rep(201)))                     | too many syntax levels
          local t = {} t[1] = t return t                                | reached lua stack limit
          """)
  void aScriptEndsAtItsLimits(String script, String problem) {
    assertThat(server.call("EVAL", script, 0)).contains(problem);
  }

  @Test
  void aLongScriptCanBeKilled() {
    server.with(
        "busy-reply-threshold",
        "10",
        () -> {
          RespClient client = server.connect().send("EVAL", "while true do end", 0).flush();
          await(() -> run("GET k").startsWith("-BUSY"));
          assertThat(run("SCRIPT KILL")).isEqualTo("OK");
          assertThat(client.read()).asString().contains("killed");
        });
  }

  @Test
  void compiledScriptsFitInTheHeap() {
    String dense = "f()".repeat(20_000);
    assertThat(server.call("EVAL", dense + dense, 0)).contains("may have at most");
    for (int i = 0; i < 3; i++) {
      assertThat(server.call("SCRIPT", "LOAD", dense + "--" + i)).hasSize(40);
      assertThat(server.call("EVAL", "if nil then " + dense + " end return " + i, 0))
          .isEqualTo("" + i);
    }
    assertThat(server.call("FUNCTION", "LOAD", library("a", "", dense))).isEqualTo("a");
    assertThat(server.call("FUNCTION", "LOAD", library("b", "", dense))).isEqualTo("b");
    assertThat(server.call("FUNCTION", "LOAD", library("c", "", dense))).contains("bytes in all");
    run("SCRIPT FLUSH");
    run("FUNCTION FLUSH");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{[big] = 1}",
        "function() return big end",
        "big:gmatch('.')",
        "coroutine.wrap(function() return big end)"
      })
  void whatALibraryKeepsBetweenCallsIsLimited(String holder) {
    String body = "local big = ('x'):rep(2^19) kept = {kept, " + holder + "} return 'kept'";
    server.call("FUNCTION", "LOAD", library("keep", "local kept", body));
    int calls = 0;
    String reply;
    do {
      reply = run("FCALL keep 0");
    } while (reply.equals("kept") && ++calls < 1000);
    assertThat(reply).endsWith("an eighth of the Java heap, and have been reset");
    assertThat(calls).isGreaterThan(14);
    assertThat(run("FCALL keep 0")).isEqualTo("kept");
    run("FUNCTION FLUSH");
  }

  @Test
  void aLibraryCannotStartWithTooMuch() {
    String source = library("keep", "local kept = ('x'):rep(9e6)", "return #kept");
    assertThat(server.call("FUNCTION", "LOAD", source)).endsWith("an eighth of the Java heap");
  }

  @Test
  void aGlobTakesNoExponentialTime() {
    server.call("SET", "a".repeat(2000), 1);
    assertThat(server.call("KEYS", "*a".repeat(500) + "b")).isEqualTo("[]");
    assertThat(server.call("KEYS", "*[a]?".repeat(500) + "b*")).isEqualTo("[]");
  }

  private String run(String command) {
    return server.call((Object[]) command.split(" "));
  }

  private static String library(String name, String state, String body) {
    return "#!lua name=%1$s\n%2$s redis.register_function('%1$s', function() %3$s end)"
        .formatted(name, state, body);
  }
}
