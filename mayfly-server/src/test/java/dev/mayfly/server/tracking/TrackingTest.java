package dev.mayfly.server.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Push;
import dev.mayfly.server.client.RespClient;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TrackingTest {
  @AutoClose private final TestServer server = new TestServer();
  private final RespClient client = server.connect();

  @Test
  void aKeyThatWasReadIsInvalidatedOnceOnAChangeAnExpiryOrAnEviction() {
    server.run("MSET changed 1 evicted 1 unread 1");
    server.run("SET expired 1 PX 5");
    track();
    client.call("MGET", "changed", "expired", "evicted");
    server.run("MSET changed 2 changed 3 unread 2");
    server.advance(6);
    server.run("CONFIG SET maxmemory 1 maxmemory-policy allkeys-lru");
    server.advance(0);
    assertThat(invalidations()).containsExactly("[changed]", "[expired]", "[evicted]");
  }

  @Test
  void broadcastSendsOneMessageForACommandAndNoLoopHidesOwnWrites() {
    track("BCAST", "PREFIX", "a:", "NOLOOP");
    client.call("SET", "a:own", "v");
    server.run("MSET a:1 v b:1 v a:2 v");
    server.run("FLUSHALL");
    assertThat(invalidations()).containsExactly("[a:1, a:2]", "null");
  }

  @Test
  void optInTracksOnlyTheCommandAfterCaching() {
    track("OPTIN");
    client.call("CLIENT", "CACHING", "YES");
    client.call("GET", "a");
    client.call("GET", "b");
    server.run("MSET a 1 b 1");
    assertThat(invalidations()).containsExactly("[a]");
  }

  @Test
  void aFullTableInvalidatesWhatItForgets() {
    server.run("CONFIG SET tracking-table-max-keys 2");
    track();
    client.call("MGET", "a", "b", "c", "d", "e");
    assertThat(invalidations()).hasSize(3);
    assertThat(server.info("tracking_total_keys")).isEqualTo("2");
  }

  @Test
  void resp2GetsInvalidationsThroughARedirection() {
    RespClient listener = server.connect();
    long id = listener.number("CLIENT", "ID");
    listener.call("SUBSCRIBE", "__redis__:invalidate");
    client.call("CLIENT", "TRACKING", "ON", "REDIRECT", id);
    client.call("GET", "k");
    server.run("SET k v");
    assertThat(listener.read()).hasToString("[message, __redis__:invalidate, [k]]");
  }

  @Test
  void aBlockedCommandRepliesBeforeTheInvalidationThatItCauses() {
    track();
    client.call("LLEN", "to");
    client.send("BLMOVE", "from", "to", "LEFT", "LEFT", 0).flush();
    TestServer.await(() -> server.info("blocked_clients").equals("1"));
    server.run("RPUSH from element");
    assertThat(client.read()).hasToString("element");
    assertThat(client.read()).isInstanceOf(Push.class);
  }

  private void track(String... options) {
    client.call("HELLO", 3);
    List<Object> words = new ArrayList<>(List.of("CLIENT", "TRACKING", "ON"));
    words.addAll(List.of(options));
    assertThat(client.call(words.toArray())).isEqualTo("OK");
  }

  private List<String> invalidations() {
    List<String> keys = new ArrayList<>();
    for (Object frame = client.call("PING"); frame instanceof Push push; frame = client.read()) {
      keys.add(String.valueOf(push.items().get(1)));
    }
    return keys;
  }
}
