package dev.mayfly.server.clients;

import static dev.mayfly.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ClientControlTest {
  @AutoClose private final TestServer server = new TestServer();

  @Test
  void nothingRunsBeforeThePassword() {
    server.run("CONFIG SET requirepass secret");
    RespClient client = server.connect();
    assertThat(client.plain("GET", "k")).isEqualTo("-NOAUTH Authentication required.");
    assertThat(client.plain("HELLO", 3)).asString().startsWith("-NOAUTH");
    assertThat(client.plain("AUTH", "secre")).asString().startsWith("-WRONGPASS");
    client.send("AUTH", "secret").send("ECHO", "x".repeat(20_000)).flush();
    assertThat(client.read()).isEqualTo("OK");
    assertThat(client.read()).asString().hasSize(20_000);
    client.call("RESET");
    assertThat(client.plain("GET", "k")).asString().startsWith("-NOAUTH");
  }

  @Test
  void aWritePauseHoldsWritesAndKeepsDeadKeysUntilItsEnd() {
    server.run("SET dying v PX 10");
    server.run("CLIENT PAUSE 1000 WRITE");
    RespClient writer = server.connect().send("SET", "k", "v").flush();
    await(() -> server.info("blocked_clients").equals("1"));
    server.advance(999);
    assertThat(server.run("EXISTS k dying")).isEqualTo(0L);
    assertThat(server.run("DBSIZE")).isEqualTo(1L);
    server.advance(1);
    assertThat(writer.read()).isEqualTo("OK");
    assertThat(server.info("expired_keys")).isEqualTo("1");
  }

  @Test
  void aWritePauseLetsOnlyScriptsThatDeclareNoWritesRun() {
    String reading = "#!lua flags=no-writes\nreturn 1";
    RespClient client = server.connect();
    String digest = client.text("SCRIPT", "LOAD", reading);
    client.call(
        "FUNCTION",
        "LOAD",
        """
        #!lua name=both
        server.register_function{function_name='read', callback=function() return 2 end, flags={'no-writes'}}
        server.register_function('write', function() return 3 end)""");
    String plainDigest = client.text("SCRIPT", "LOAD", "return 4");
    server.run("CLIENT PAUSE 1000 WRITE");
    assertThat(client.number("EVAL", reading + "0", 0)).isEqualTo(10);
    assertThat(client.number("EVALSHA", digest, 0)).isEqualTo(1);
    client.call("MULTI");
    client.call("FCALL", "read", 0);
    assertThat(client.plain("EXEC")).isEqualTo(List.of(2L));

    List<RespClient> held =
        List.of(
            server.connect().send("FCALL", "write", 0).flush(),
            server.connect().send("EVALSHA", plainDigest, 0).flush(),
            server.connect().send("EVAL", "#!lua\nreturn 5", 0).flush());
    await(() -> server.info("blocked_clients").equals("3"));
    server.advance(1000);
    assertThat(held).map(RespClient::read).containsExactly(3L, 4L, 5L);
  }

  @Test
  void aLargeValueIsCountedOnceItHasBeenFreed() {
    server.run("SET stays v");
    server.run("SETRANGE large 20000000 x");
    server.run("UNLINK large");
    await(() -> server.info("lazyfree_pending_objects").equals("0"));
    assertThat(server.info("lazyfreed_objects")).isEqualTo("1");
  }

  @Test
  void clientsLearnTheZoneAndThatThereAreNoModules() {
    assertThat(server.run("MODULE LIST")).isEqualTo(List.of());
    assertThat(server.run("HELLO")).asString().doesNotContain("availability_zone");
    server.run("CONFIG SET availability-zone west-1a");
    assertThat(server.run("HELLO")).asString().contains("availability_zone, west-1a");
    assertThat(server.info("availability_zone")).isEqualTo("west-1a");
  }

  @Test
  void killReachesAClientOnAnotherLoop() throws IOException {
    RespClient victim = server.connect();
    victim.call("CLIENT", "SETNAME", "victim");
    assertThat(server.run("CLIENT KILL NAME victim")).isEqualTo(1L);
    assertThat(victim.input().read()).isEqualTo(-1);
  }

  @Test
  void anIdleClientIsClosedButASubscriberIsNot() throws IOException {
    RespClient idle = server.connect();
    RespClient subscriber = server.connect();
    subscriber.call("SUBSCRIBE", "c");
    idle.call("CONFIG", "SET", "timeout", 5);
    server.advance(5001);
    assertThat(idle.input().read()).isEqualTo(-1);
    assertThat(server.connect().plain("PUBLISH", "c", "m")).isEqualTo(1L);
  }
}
