package dev.mayfly.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testkit.Peer;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SetArgs;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.params.SetParams;

/** The clients and tools that people already use, unchanged, against a server with a password. */
class ClientsTest {
  private static final String PASSWORD = "open sesame";

  @AutoClose private final TestServer server = new TestServer("--requirepass", PASSWORD);

  @ParameterizedTest
  @EnumSource(names = {"RESP2", "RESP3"})
  void jedis(RedisProtocol protocol) {
    var options =
        DefaultJedisClientConfig.builder()
            .protocol(protocol)
            .password(PASSWORD)
            .database(3)
            .timeoutMillis(30_000);
    try (Jedis jedis = new Jedis(new HostAndPort("127.0.0.1", server.port()), options.build())) {
      jedis.set("session", "ada", SetParams.setParams().ex(60));
      try (Pipeline pipeline = jedis.pipelined()) {
        for (int i = 0; i < 10_000; i++) {
          pipeline.incr("hits");
        }
      }
      try (Transaction transaction = jedis.multi()) {
        transaction.get("hits");
        transaction.ttl("session");
        assertThat(transaction.exec()).containsExactly("10000", 60L);
      }
      server.advance(60_001);
      assertThat(jedis.scan("0").getResult()).containsExactly("hits");
      assertThat(jedis.configGet("maxmemory-policy"))
          .containsEntry("maxmemory-policy", "noeviction");
      assertThat(jedis.commandInfo("get").get("get").getArity()).isEqualTo(2);
      assertThat(jedis.commandDocs("get").get("get").getGroup()).isEqualTo("string");
    }
  }

  @ParameterizedTest
  @EnumSource
  void lettuce(ProtocolVersion protocol) throws Exception {
    try (RedisClient client =
        RedisClient.create(
            RedisURI.Builder.redis("127.0.0.1", server.port())
                .withPassword(PASSWORD.toCharArray())
                .build())) {
      client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
      CompletableFuture<String> expired = new CompletableFuture<>();
      var listener = client.connectPubSub();
      listener.addListener(
          new RedisPubSubAdapter<>() {
            @Override
            public void message(String channel, String key) {
              expired.complete(key);
            }
          });
      listener.sync().subscribe("__keyevent@0__:expired");
      var commands = client.connect().sync();
      commands.configSet("notify-keyspace-events", "Ex");
      commands.set("session", "ada", SetArgs.Builder.px(500));
      assertThat(commands.get("session")).isEqualTo("ada");

      server.advance(501);
      assertThat(expired.get(30, TimeUnit.SECONDS)).isEqualTo("session");
      assertThat(commands.get("session")).isNull();
    }
  }

  @Test
  void valkeyCli() throws IOException {
    assertThat(tool("cli", "SET a 1 EX 60\nINCR a\nTTL a\n").lines())
        .containsExactly("OK", "2", "60");
    assertThat(tool("cli", "SET b 1\r\nSET c 1\r\n", "--pipe")).contains("errors: 0, replies: 2");
    assertThat(tool("cli", "", "--scan").lines()).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(tool("cli", "", "--memkeys")).contains("3 strings");
    assertThat(tool("cli", "help getex\n")).contains("key [EX seconds|PX milliseconds|");
  }

  @Test
  void valkeyBenchmark() throws IOException {
    String report =
        tool(
            "benchmark",
            "",
            "-t",
            "ping,set,get,incr,mset",
            "-n",
            "800",
            "-P",
            "8",
            "-c",
            "5",
            "--csv");

    assertThat(report).contains("PING_INLINE", "MSET").doesNotContain("WARNING");
    assertThat(tool("cli", "GET counter:__rand_int__\n").strip()).isEqualTo("800");
  }

  private String tool(String name, String input, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Peer.VALKEY.program(name).toString()));
    command.addAll(
        List.of("-h", "127.0.0.1", "-p", Integer.toString(server.port()), "-a", PASSWORD));
    command.addAll(name.equals("cli") ? List.of("--no-auth-warning") : List.of());
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return output;
  }
}
