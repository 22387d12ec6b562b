package dev.mayfly.server.net;

import static dev.mayfly.server.TestServer.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Bulk;
import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectionTest {
  @AutoClose private final TestServer server = new TestServer();

  @Test
  void aMalformedFrameClosesThatConnectionAloneAfterWhatCameBefore() throws IOException {
    assertThat(exchange("SET k v\r\n*1\r\n:5\r\nDEL k\r\n"))
        .isEqualTo("+OK\r\n-ERR Protocol error: expected '$', got ':'\r\n");
    assertThat(server.run("GET k")).isEqualTo("v");
  }

  @Test
  void aClientMayCloseItsSendingSideAndStillRead() throws IOException {
    assertThat(exchange("\r\n*0\r\nping\nECHO \"a b\"\r\n")).isEqualTo("+PONG\r\n$3\r\na b\r\n");
  }

  @Test
  void anHttpRequestRunsNothing() throws IOException {
    exchange("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v\r\n");
    assertThat(server.run("EXISTS k")).isEqualTo(0L);
  }

  @Test
  void aUsersLineBreakCannotForgeAReply() throws IOException {
    assertThat(exchange("\"a\\r\\n+OK\"\r\n"))
        .isEqualTo("-ERR unknown command 'a  +OK', with args beginning with: \r\n");
  }

  @Test
  void repliesCanBeSkippedOrTurnedOff() throws IOException {
    assertThat(
            exchange(
                "CLIENT REPLY SKIP\nINCR n\nINCR n\nCLIENT REPLY OFF\nINCR n\nCLIENT REPLY ON\nINCR n\n"))
        .isEqualTo(":2\r\n+OK\r\n:4\r\n");
  }

  @Test
  void aWholeLongPipelineMayBeWrittenBeforeAnyReplyIsRead() {
    RespClient client = server.connect();
    String value = "v".repeat(500);
    for (int i = 0; i < 40_000; i++) {
      client.send("ECHO", value + i);
    }
    client.flush();
    for (int i = 0; i < 40_000; i++) {
      assertThat(client.read()).hasToString(value + i);
    }
  }

  @Test
  void largeValuesAndLongRequestsArriveWhole() {
    byte[] value = new byte[20_000_000];
    new Random(1).nextBytes(value);
    RespClient client = server.connect();
    client.call("SET", "large", value);
    assertThat(Arrays.equals(((Bulk) client.call("GET", "large")).bytes(), value)).isTrue();

    Object[] words = new Object[100_001];
    Arrays.setAll(words, index -> index == 0 ? "MSET" : "word" + index);
    client.call(words);
    List<?> keys = client.list("KEYS", "word*");
    assertThat(keys).hasSize(50_000);
    assertThat(client.text("PING")).isEqualTo("PONG");
  }

  @Test
  void longElementsFollowAHeaderThatIsWrittenAfterThem() {
    List<String> names = List.of("a".repeat(9_000), "b", "c".repeat(300_000), "d".repeat(8_192));
    names.forEach(name -> server.call("SET", name, name));
    RespClient client = server.connect();
    client.send("GET", names.getFirst()).send("KEYS", "*").send("PING").flush();
    assertThat(client.read()).hasToString(names.getFirst());
    assertThat((List<?>) client.read()).map(Object::toString).hasSameElementsAs(names);
    assertThat(client.read()).hasToString("PONG");
  }

  @Test
  void clientsThatAreReadyTogetherGetTheirOwnRepliesWhateverTheOthersSend() throws IOException {
    List<RespClient> clients = Stream.generate(server::connect).limit(100).toList();
    for (int i = 0; i < clients.size(); i++) {
      switch (i % 4) {
        case 0 -> clients.get(i).send("INCRBY", "n" + i, i);
        case 1 -> clients.get(i).output().write("*2\r\n$3\r\nGET\r\n:5\r\n".getBytes(ISO_8859_1));
        case 2 -> clients.get(i).send("GET");
        default -> clients.get(i).output().write("*2\r\n$3\r\nGET\r\n$9".getBytes(ISO_8859_1));
      }
    }
    clients.forEach(RespClient::flush);
    for (int i = 0; i < clients.size(); i += 4) {
      assertThat(clients.get(i).readLine()).isEqualTo(":" + i);
      assertThat(clients.get(i + 1).readLine()).startsWith("-ERR Protocol error");
      assertThat(clients.get(i + 2).readLine()).startsWith("-ERR wrong number");
    }
  }

  @Test
  void aDeclaredLengthReservesNothing() throws IOException {
    long before = allocatedByLoops();
    RespClient client = server.connect();
    client.output().write("*100000\r\n$3\r\nSET\r\n$536870912\r\nabc".getBytes(ISO_8859_1));
    client.flush();
    await(() -> server.run("CLIENT LIST").toString().contains("qbuf=33"));
    assertThat(allocatedByLoops() - before).isLessThan(50 << 20);
  }

  @Test
  void unreadRepliesDropTheWorstClientAndEvictNothing() {
    server.run("CONFIG SET maxmemory 4mb maxmemory-policy allkeys-lru maxmemory-clients 8mb");
    server.call("SET", "k", "v".repeat(1 << 20));
    RespClient greedy = server.connect();
    for (int i = 0; i < 100; i++) {
      greedy.send("GET", "k");
    }
    greedy.flush();
    await(() -> server.info("evicted_clients").equals("1"));
    assertThat(server.run("STRLEN k")).isEqualTo(1L << 20);
  }

  @Test
  void aRequestPastTheQueryBufferLimitDropsItsClient() throws IOException {
    server.run("CONFIG SET client-query-buffer-limit 1mb");
    RespClient client = server.connect();
    client
        .output()
        .write(
            ("*2\r\n$4\r\nECHO\r\n$9000000\r\n" + "x".repeat((1 << 20) + 1)).getBytes(ISO_8859_1));
    client.flush();
    await(() -> server.info("client_query_buffer_limit_disconnections").equals("1"));
    await(() -> server.info("connected_clients").equals("1"));
  }

  @Test
  void oneClientTooManyIsToldSo() throws IOException {
    server.run("CONFIG SET maxclients 1");
    assertThat(server.connect().readLine()).isEqualTo("-ERR max number of clients reached");
  }

  @Test
  void aLoopRestsOnceItsClientsHaveGone() throws IOException {
    exchange("PING\r\n");
    await(() -> server.info("connected_clients").equals("1"));
    var threads = ManagementFactory.getThreadMXBean();
    await(
        () -> {
          long before = loops().mapToLong(threads::getThreadCpuTime).sum();
          LockSupport.parkNanos(5_000_000);
          return loops().mapToLong(threads::getThreadCpuTime).sum() == before;
        });
  }

  private String exchange(String request) throws IOException {
    RespClient client = server.connect();
    client.output().write(request.getBytes(ISO_8859_1));
    client.flush();
    client.socket().shutdownOutput();
    return new String(client.input().readAllBytes(), ISO_8859_1);
  }

  private static long allocatedByLoops() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return loops().mapToLong(threads::getThreadAllocatedBytes).sum();
  }

  private static Stream<Long> loops() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("mayfly-loop"))
        .map(Thread::threadId);
  }

  @Test
  void getAndSetAllocateNothingOnTheHeap() {
    RespClient client = server.connect();
    pipelineGetsAndSets(client, 5);
    long before = allocatedByLoops();
    int commands = pipelineGetsAndSets(client, 10);
    // The smallest object takes 8 bytes; what is left is Netty's, for each read and write.
    assertThat((allocatedByLoops() - before) / commands).isLessThan(2);
  }

  private static int pipelineGetsAndSets(RespClient client, int rounds) {
    int pairs = 10_000;
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < pairs; i++) {
        client.send("SET", "key" + i, "value", "EX", 100 + round).send("GET", "key" + i);
      }
      client.flush();
      for (int i = 0; i < 2 * pairs; i++) {
        client.read();
      }
    }
    return 2 * pairs * rounds;
  }
}
