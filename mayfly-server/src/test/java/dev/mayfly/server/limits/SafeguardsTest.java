package dev.mayfly.server.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server with default settings keeps from its clients and out of its logs. */
class SafeguardsTest {
  @RegisterExtension final CappedServer server = new CappedServer();

  @ParameterizedTest
  @ValueSource(strings = {"POST / HTTP/1.1", "PUT / HTTP/1.1\r\nhost: localhost"})
  void anHttpRequestRunsNothing(String head) throws IOException {
    RespClient browser = server.connect();
    browser.output().write((head + "\r\n\r\nSET k v\r\n").getBytes(ISO_8859_1));
    browser.flush().socket().shutdownOutput();
    assertThat(browser.input().readAllBytes()).asString().doesNotContain("+OK");
    assertThat(server.call("EXISTS", "k")).isEqualTo("0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"dir", "dbfilename", "appendfilename", "appenddirname", "aclfile", "logfile"})
  void filesCannotBeMoved(String setting) {
    String before = server.call("CONFIG", "GET", setting);
    assertThat(server.call("CONFIG", "SET", setting, "elsewhere"))
        .containsAnyOf("protected config", "immutable config");
    assertThat(server.call("CONFIG", "GET", setting)).isEqualTo(before);
  }

  @Test
  void noLogOrMonitorShowsAPassword() {
    RespClient monitor = server.connect();
    monitor.text("MONITOR");
    RespClient client = server.connect();
    List<String> commands =
        List.of(
            "ACL SETUSER someone on >hunter2 +@all",
            "ACL SETUSER someone >hunter2 <hunter2x",
            "AUTH someone hunter2",
            "AUTH hunter2",
            "AUTH someone hunter2x",
            "HELLO 2 AUTH someone hunter2",
            "HELLO 2 AUTH someone hunter2x",
            "MULTI",
            "AUTH default hunter2",
            "CONFIG SET primaryauth hunter2 maxclients none",
            "EXEC",
            "CONFIG SET requirepass hunter2",
            "CONFIG SET requirepass ",
            "ACL DELUSER someone",
            "ECHO done");
    server.with(
        "slowlog-log-slower-than",
        "0",
        () -> commands.forEach(line -> client.call((Object[]) line.split(" ", -1))));
    StringBuilder seen = new StringBuilder();
    while (seen.indexOf("\"done\"") < 0) {
      seen.append(Replies.text(monitor.read()));
    }
    assertThat(List.of(seen.toString(), server.call("SLOWLOG", "GET", -1)))
        .allSatisfy(text -> assertThat(text).contains("(redacted)").doesNotContain("hunter2"));
    assertThat(server.call("ACL", "LOG")).contains("someone").doesNotContain("hunter2");
    assertThat(server.log() + server.call("INFO", "everything")).doesNotContain("hunter2");
  }
}
