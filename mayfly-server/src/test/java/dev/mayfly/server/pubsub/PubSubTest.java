package dev.mayfly.server.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PubSubTest {
  @AutoClose private final TestServer server = new TestServer();
  private final RespClient subscriber = server.connect();

  @Test
  void messagesCrossLoopsInOrderToChannelsPatternsAndShardChannels() {
    subscriber.call("SUBSCRIBE", "news");
    subscriber.call("PSUBSCRIBE", "n*");
    subscriber.call("SSUBSCRIBE", "news");
    assertThat(List.of(server.run("PUBLISH news 1"), server.run("SPUBLISH news 2")))
        .containsExactly(2L, 1L);
    assertThat(List.of(subscriber.read(), subscriber.read(), subscriber.read()))
        .hasToString("[[message, news, 1], [pmessage, n*, news, 1], [smessage, news, 2]]");
    assertThat(subscriber.plain("GET", "k")).asString().startsWith("-ERR Can't execute 'get'");
    assertThat(subscriber.plain("RESET")).isEqualTo("RESET");
    assertThat(server.run("PUBLISH news 3")).isEqualTo(0L);
  }

  @Test
  void noMessageFollowsTheEndOfASubscription() {
    RespClient publisher = server.connect();
    for (int round = 0; round < 50; round++) {
      assertThat(subscriber.call("SUBSCRIBE", "c")).hasToString("[subscribe, c, 1]");
      for (int i = 0; i < 200; i++) {
        publisher.send("PUBLISH", "c", i);
      }
      publisher.flush();
      Object frame = subscriber.call("UNSUBSCRIBE");
      while (frame.toString().startsWith("[message")) {
        frame = subscriber.read();
      }
      assertThat(subscriber.plain("PING")).isEqualTo("PONG");
    }
  }

  @Test
  void noMessageFollowsAReset() {
    subscriber.call("HELLO", 3);
    subscriber.call("SUBSCRIBE", "c");
    RespClient publisher = server.connect();
    for (int i = 0; i < 20_000; i++) {
      publisher.send("PUBLISH", "c", i);
    }
    publisher.flush();
    Object frame = subscriber.call("RESET");
    while (!frame.equals("RESET")) {
      frame = subscriber.read();
    }
    assertThat(subscriber.plain("PING")).isEqualTo("PONG");
  }

  @Test
  void aSubscriberThatDoesNotReadIsDropped() {
    server.call("CONFIG", "SET", "client-output-buffer-limit", "pubsub 1mb 0 0");
    subscriber.call("SUBSCRIBE", "c");
    TestServer.await(() -> server.call("PUBLISH", "c", "m".repeat(100_000)).equals(0L));
    assertThat(server.info("client_output_buffer_limit_disconnections")).isEqualTo("1");
  }
}
