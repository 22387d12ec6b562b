package dev.mayfly.server.limits;

import static dev.mayfly.server.TestServer.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits on what a connection sends, holds and leaves unread. */
class ClientLimitsTest {
  private static final String HEAP = "a quarter of the Java heap";
  private static final String MEGABYTE = "x".repeat(1 << 20);

  @RegisterExtension final CappedServer server = new CappedServer();

  @ParameterizedTest
  @CsvSource({
    "*1|$536870913|, 0, invalid bulk length",
    "*200000|, 0, too many arguments for the Java heap",
    "*, 65537, too big mbulk count string",
    "ECHO, 65537, too big inline request"
  })
  void anOversizedRequestIsRefusedAtItsHeader(String start, int digits, String problem) {
    String request = start.replace("|", "\r\n") + "1".repeat(digits);
    assertThat(firstLine(server.connect(), request)).isEqualTo("-ERR Protocol error: " + problem);
  }

  @Test
  void aValueThatTheHeapCannotHoldIsRefused() {
    server.with(
        "maxmemory-clients",
        "60mb",
        () ->
            assertThat(server.connect().plain("SET", "k", new byte[50 << 20]))
                .hasToString("-ERR Protocol error: request too large for the Java heap"));
  }

  @Test
  void longRequestsLeaveNoMemoryBehindWhereverTheyStandInAPipeline() {
    RespClient client = server.connect();
    for (int before = 0; before < 64; before++) {
      firstLine(client, "PING\n".repeat(before) + "GET" + " a".repeat(24_000) + "\n");
      for (int i = 0; i < before; i++) {
        client.readLine();
      }
    }
    assertThat(client.text("PING")).isEqualTo("PONG");
  }

  @Test
  void requestsThatWaitAreLimited() {
    server.with(
        "client-query-buffer-limit",
        "2mb",
        () ->
            server.assertDropsFlood(
                server.connect().send("BLPOP", "k", 0),
                _ -> words("ECHO", MEGABYTE),
                "client-query-buffer-limit"));
  }

  @Test
  void unreadRepliesAreLimited() {
    server.call("SET", "k", MEGABYTE);
    server.assertDropsFlood(server.connect(), _ -> words("GET", "k"), "maxmemory-clients");
    server.with(
        "client-output-buffer-limit",
        "normal 2mb 0 0",
        () ->
            server.assertDropsFlood(
                server.connect(), _ -> words("GET", "k"), "client-output-buffer-limit"));
  }

  @ParameterizedTest
  @CsvSource({"SADD k a, SRANDMEMBER", "HSET k a 1, HRANDFIELD", "ZADD k 1 a, ZRANDMEMBER"})
  void aReplyThatCannotFitIsNotBegun(String fill, String draw) {
    server.call((Object[]) fill.split(" "));
    server.with(
        "maxmemory-clients",
        "1000gb", // far more than there is, so that only foresight gives a refusal by a limit
        () ->
            server.with(
                "client-output-buffer-limit",
                "normal 100gb 0 0",
                () ->
                    server.assertDrops(
                        server.connect().send(draw, "k", -(1L << 60)).flush(),
                        "client-output-buffer-limit")));
  }

  @Test
  void aTransactionIsLimited() {
    RespClient client = server.connect().send("CLIENT", "NO-EVICT", "ON").send("MULTI");
    server.assertDropsFlood(client, _ -> words("PING"), HEAP);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE", "WATCH", "BLPOP"})
  void namesThatAClientWaitsOnAreLimited(String command) {
    Object[] words = new Object[120_000];
    Arrays.setAll(words, index -> index == 0 ? command : index);
    server.assertDrops(server.connect().send(words).flush(), HEAP);
  }

  @Test
  void whatAClientHeldIsGivenBack() {
    RespClient client = server.connect();
    client.call("HELLO", 3);
    for (int round = 0; round < 20; round++) {
      client.send("SUBSCRIBE", MEGABYTE).send("WATCH", MEGABYTE).send("BLPOP", MEGABYTE, 0.001);
      client.send("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", MEGABYTE).send("UNSUBSCRIBE");
      client.send("UNWATCH").send("CLIENT", "TRACKING", "OFF");
      for (int i = 0; i < 7; i++) {
        client.read();
      }
    }
    assertThat(client.text("PING")).isEqualTo("PONG");
  }

  @Test
  void manyClientsShareOneAllowance() {
    for (int i = 0; i < 40; i++) {
      server.connect().send("CLIENT", "SETNAME", MEGABYTE + MEGABYTE).send("PING").flush();
      server.call("PING");
    }
    await(() -> server.log().contains(HEAP));
  }

  @Test
  void oneMessageCannotFillTheHeapThroughManyPatterns() {
    List<RespClient> subscribers = new ArrayList<>();
    for (int number = 0; number < 4; number++) {
      subscribers.add(server.connect());
      for (int i = 0; i < 100; i++) {
        subscribers.getLast().call("PSUBSCRIBE", "[c" + number + "_" + i + "]");
      }
    }
    assertThat(server.call("PUBLISH", "c", MEGABYTE)).isEqualTo("400");
    subscribers.forEach(subscriber -> server.assertDrops(subscriber, ""));
  }

  @Test
  void theTrackingTableForgetsLongNames() {
    RespClient client = server.connect();
    client.text("CLIENT", "TRACKING", "ON");
    for (int i = 0; i < 100; i++) {
      client.call("GET", i + MEGABYTE);
    }
    assertThat(Integer.parseInt(server.info("tracking_total_keys"))).isBetween(1, 8);
  }

  @Test
  void trackedPrefixesAreLimited() {
    List<Object> words = new ArrayList<>(List.of("CLIENT", "TRACKING", "ON", "BCAST"));
    for (int i = 0; i <= 10_000; i++) {
      words.addAll(List.of("PREFIX", i + ":"));
    }
    assertThat(server.call(words.toArray())).endsWith("at most 10000 prefixes");
    RespClient client = server.connect();
    server.assertDropsFlood(
        client, i -> words("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", i + MEGABYTE), HEAP);
  }

  @Test
  void clientsAreLimited() {
    server.with(
        "maxclients",
        "2",
        () ->
            assertThat(server.connect().readLine())
                .isEqualTo("-ERR max number of clients reached"));
  }

  @Test
  void littleIsTakenOrKeptBeforeThePassword() {
    server.with(
        "requirepass",
        "secret",
        () -> {
          assertThat(firstLine(server.connect(), "*11\r\n"))
              .endsWith("unauthenticated multibulk length");
          assertThat(firstLine(server.connect(), "*1\r\n$16385\r\n"))
              .endsWith("unauthenticated bulk length");
          server.assertDropsFlood(
              server.connect(), _ -> words("PING"), "client-output-buffer-limit");
        });
  }

  @ParameterizedTest
  @CsvSource({
    "GET /# HTTP/1.1||, 4097",
    "GET / HTTP/1.1|Host: localhost|Cookie: #||, 8193",
    "POST / HTTP/1.1|Host: localhost|Content-Length: 1025||, 0"
  })
  void theAdminPortRefusesLongRequests(String request, int filler) {
    try (RespClient visitor = RespClient.connect(CappedServer.ADMIN_PORT)) {
      assertThat(firstLine(visitor, request.replace("|", "\r\n").replace("#", "a".repeat(filler))))
          .matches("HTTP/1\\.\\d (400|413|414|431) .*");
    }
  }

  private static Object[] words(Object... words) {
    return words;
  }

  private static String firstLine(RespClient client, String request) {
    try {
      client.output().write(request.getBytes(ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return client.readLine();
  }
}
