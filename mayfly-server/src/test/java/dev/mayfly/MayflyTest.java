package dev.mayfly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MayflyTest {
  @Test
  void directCallsAndSocketsShareOneKeyspace() {
    try (Mayfly mayfly = Mayfly.builder().start();
        RespClient socket = RespClient.connect(mayfly.port())) {
      assertThat(mayfly.uri()).isEqualTo("redis://127.0.0.1:" + mayfly.port());
      assertThat(mayfly.call("SET", "clé", "thé", "EX", 60)).isEqualTo("OK");
      assertThat(socket.text("GET", "clé")).isEqualTo("thé");
      socket.call("SET", "raw", new byte[] {0, -1});
      assertThat(mayfly.callBinary("GET", "raw")).isEqualTo(new byte[] {0, -1});
      assertThat(mayfly.call("MGET", "clé", "none")).isEqualTo(Arrays.asList("thé", null));
      assertThatThrownBy(() -> mayfly.call("INCR", "clé"))
          .isInstanceOf(CommandException.class)
          .hasMessage("ERR value is not an integer or out of range");
      assertThatThrownBy(() -> mayfly.call("NOSUCH")).hasMessageStartingWith("ERR unknown command");
    }
  }

  @Test
  void repliesOfEveryShapeBecomeJavaObjects() {
    try (Mayfly mayfly = Mayfly.builder().noPort().start()) {
      String script =
          """
          redis.setresp(3)
          return {1, 'é', {ok = 'é'}, {double = 0.5}, true, {big_number = '12'}, {},
            {map = {a = {set = {b = true}}}}, {verbatim_string = {format = 'txt', string = 'é'}}}
          """;
      assertThat(mayfly.call("EVAL", script, 0))
          .isEqualTo(
              List.of(
                  1L,
                  "é",
                  "é",
                  0.5,
                  true,
                  BigInteger.valueOf(12),
                  List.of(),
                  Map.of("a", Set.of("b")),
                  "é"));

      IntStream.range(0, 2000).forEach(i -> mayfly.call("RPUSH", "list", mayfly.call("INCR", "n")));
      assertThat(mayfly.call("LRANGE", "list", 0, -1))
          .isEqualTo(IntStream.rangeClosed(1, 2000).mapToObj(Integer::toString).toList());
      assertThat(mayfly.call("KEYS", "l*")).isEqualTo(List.of("list"));
    }
  }

  @Test
  void byDefaultItHasAMemoryLimitAndEvicts() {
    try (Mayfly mayfly = Mayfly.builder().noPort().start()) {
      assertThat((String) mayfly.call("INFO", "memory")).contains("maxmemory:268435456");
      assertThatIllegalStateException().isThrownBy(mayfly::port);
    }
    try (Mayfly mayfly = Mayfly.builder().noPort().set("maxmemory", "2MB").start()) {
      for (int i = 0; i < 5_000; i++) {
        mayfly.call("SET", i, new byte[1000]);
      }
      assertThat((Long) mayfly.call("DBSIZE")).isBetween(500L, 2_100L);
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(Mayfly.builder().set("maxmemory", "lots")::start)
        .withMessageStartingWith("maxmemory: ");
    assertThatIllegalArgumentException()
        .isThrownBy(Mayfly.builder().set("maxmemry", 1)::start)
        .withMessageStartingWith("maxmemry: ");
    try (Mayfly first = Mayfly.builder().start()) {
      assertThatThrownBy(Mayfly.builder().port(first.port())::start)
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining(":" + first.port());
      assertThatIllegalArgumentException().isThrownBy(first::call);
    }
  }

  @Test
  void aPasswordGuardsOnlyThePort() {
    try (Mayfly mayfly = Mayfly.builder().set("requirepass", "two words").start();
        RespClient socket = RespClient.connect(mayfly.port())) {
      assertThat(mayfly.call("PING")).isEqualTo("PONG");
      assertThat(socket.plain("PING")).asString().startsWith("-NOAUTH");
      assertThat(socket.plain("AUTH", "two words")).isEqualTo("OK");
    }
  }

  @Test
  void stateBetweenCommandsNeedsAClientOfItsOwn() {
    try (Mayfly mayfly = Mayfly.builder().noPort().start();
        DirectClient client = mayfly.client()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> mayfly.call("multi"))
          .withMessageContaining("client()");
      assertThatIllegalArgumentException().isThrownBy(() -> client.call("SUBSCRIBE", "news"));
      client.call("SELECT", 1);
      client.call("MULTI");
      client.call("SET", "k", "v");
      client.call("INCR", "k");
      List<?> replies = (List<?>) client.call("EXEC");
      assertThat(replies.get(0)).isEqualTo("OK");
      assertThat(replies.get(1)).isInstanceOf(CommandException.class);
      assertThat(mayfly.call("GET", "k")).isNull();
    }
  }

  @Test
  void aBlockedCallEndsWithDataOrByTheGivenClock() {
    var nowMillis = new AtomicLong(System.currentTimeMillis());
    try (Mayfly mayfly =
        Mayfly.builder().noPort().clock(() -> Instant.ofEpochMilli(nowMillis.get())).start()) {
      var fed = blockedPop(mayfly);
      mayfly.call("RPUSH", "jobs", "one");
      assertThat(fed.join()).isEqualTo(List.of("jobs", "one"));
      var starved = blockedPop(mayfly);
      nowMillis.addAndGet(3_601_000);
      mayfly.catchUp();
      assertThat(starved.join()).isNull();
    }
  }

  @Test
  void byDefaultItWritesNoFile(@TempDir Path folder) {
    try (Mayfly mayfly = Mayfly.builder().set("dir", folder).start()) {
      mayfly.call("SET", "k", "v");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void callsFromManyThreadsAreAtomic() {
    try (Mayfly mayfly = Mayfly.builder().noPort().start()) {
      try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
        for (int i = 0; i < 5_000; i++) {
          threads.execute(() -> mayfly.call("INCR", "n"));
        }
      }
      assertThat(mayfly.call("GET", "n")).isEqualTo("5000");
    }
  }

  @Test
  void closingUnderLoadFailsTheCallsAndEndsTheThreads() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Mayfly mayfly = Mayfly.builder().start();
    var caller =
        CompletableFuture.runAsync(
            () -> IntStream.iterate(0, i -> i + 1).forEach(i -> mayfly.call("SET", i % 1000, "v")),
            Thread::startVirtualThread);
    TestServer.await(() -> mayfly.call("GET", 999) != null);
    List<Thread> started =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !before.contains(thread) && thread.getName().startsWith("mayfly"))
            .toList();
    mayfly.close();
    assertThat(started).isNotEmpty().noneMatch(Thread::isAlive);
    assertThatThrownBy(caller::join).hasCauseInstanceOf(IllegalStateException.class);
    assertThatIllegalStateException().isThrownBy(() -> mayfly.call("PING"));
    assertThatIllegalStateException().isThrownBy(mayfly::catchUp);
    mayfly.close();
  }

  @Test
  void shutdownClosesTheServerAndNotTheJvm() {
    try (Mayfly mayfly = Mayfly.builder().start()) {
      int port = mayfly.port();
      assertThatIllegalStateException().isThrownBy(() -> mayfly.call("SHUTDOWN"));
      TestServer.await(() -> !isListening(port));
    }
  }

  private static CompletableFuture<Object> blockedPop(Mayfly mayfly) {
    var pop = new CompletableFuture<Object>();
    Thread caller =
        Thread.ofPlatform().start(() -> pop.complete(mayfly.call("BLPOP", "jobs", 3600)));
    TestServer.await(() -> caller.getState() == Thread.State.WAITING);
    return pop;
  }

  private static boolean isListening(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }
}
