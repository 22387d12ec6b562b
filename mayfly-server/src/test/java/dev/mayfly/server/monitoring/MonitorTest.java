package dev.mayfly.server.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Peer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MonitorTest {
  @AutoClose final TestServer server = new TestServer();

  @Test
  void linesAreValkeys() {
    try (var valkey = Peer.VALKEY.start()) {
      assertThat(linesOfOneSession(server.port()))
          .hasSizeGreaterThan(10)
          .isEqualTo(linesOfOneSession(valkey.port()));
    }
  }

  @Test
  void aBlockedCommandIsShownOnceAndAHugeValueInPart() {
    RespClient monitor = server.connect();
    monitor.text("MONITOR");
    RespClient waiter = server.connect().send("BLPOP", "jobs", 0).flush();
    assertThat(Replies.text(monitor.read())).endsWith("\"BLPOP\" \"jobs\" \"0\"");
    server.call("RPUSH", "jobs", "x".repeat((1 << 16) + 7));
    waiter.read();
    server.run("PING");
    assertThat(Replies.text(monitor.read())).endsWith("xxx... (7 more bytes)\"");
    assertThat(Replies.text(monitor.read())).endsWith("\"PING\"");
  }

  @Test
  void theHookGoesWithTheLastMonitor() {
    int hooks = server.server.core().afterCall.all().length;
    RespClient first = server.connect();
    RespClient second = server.connect();
    first.text("MONITOR");
    second.text("MONITOR");
    assertThat(server.run("CLIENT LIST").toString()).contains("flags=O");
    assertThat(first.call("RESET")).isEqualTo("RESET");
    assertThat(server.server.core().afterCall.all()).hasSize(hooks + 1);
    second.close();
    TestServer.await(() -> server.server.core().afterCall.all().length == hooks);
  }

  private static List<String> linesOfOneSession(int port) {
    try (var monitor = RespClient.connect(port);
        var client = RespClient.connect(port)) {
      monitor.text("MONITOR");
      client.call("SET", "k", new byte[] {'"', '\r', '\n', (byte) 0xff});
      client.call("SELECT", 3);
      client.call("CONFIG", "SET", "maxclients", 100);
      client.call("AUTH", "someone", "hunter2");
      client.call("HELLO", 2, "AUTH", "someone", "hunter2");
      client.call("NOTHING");
      client.call("EVAL", "return 1", 0);
      client.call("MULTI");
      for (int i = 0; i < 2; i++) {
        client.call("EVAL", "redis.call('incr', 'n') return redis.call('get', 'n')", 0);
      }
      client.call("LPOP", "n");
      client.call("EXEC");
      client.call("ECHO", "end");
      List<String> lines = new ArrayList<>();
      while (lines.isEmpty() || !lines.getLast().endsWith("\"end\"")) {
        lines.add(
            Replies.text(monitor.read())
                .replaceFirst("^\\d{10}\\.\\d{6} ", "")
                .replace(":" + client.socket().getLocalPort(), ":port"));
      }
      return lines;
    }
  }
}
