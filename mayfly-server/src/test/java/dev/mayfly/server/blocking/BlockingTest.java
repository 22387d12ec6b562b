package dev.mayfly.server.blocking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Store;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.core.Dispatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BlockingTest {
  @AutoClose private final TestServer server = new TestServer();

  @Test
  void clientsOnAllLoopsAreServedInOrderBeforeTheNextCommand() {
    List<RespClient> waiters = IntStream.range(0, 5).mapToObj(_ -> block("BLPOP x q q 0")).toList();

    assertThat(server.run("RPUSH q 0 1 2 3")).isEqualTo(4L);
    assertThat(server.run("EXISTS q")).isEqualTo(0L);
    assertThat(server.info("blocked_clients")).isEqualTo("1");
    server.run("RPUSH x 4");

    for (int i = 0; i < 5; i++) {
      assertThat(reply(waiters.get(i))).isEqualTo(List.of(i < 4 ? "q" : "x", "" + i));
    }
    assertThat(server.info("total_blocking_keys")).isEqualTo("0");
    assertThat(server.info("cmdstat_blpop")).startsWith("calls=5,");
  }

  @Test
  void aTransactionEndsBeforeAnyoneIsServed() {
    RespClient waiter = block("BLPOP q 0");
    transact("RPUSH q gone", "DEL q", "SET q text");
    assertThat(server.info("blocked_clients")).isEqualTo("1");

    assertThat(transact("DEL q", "LPUSH q a", "LPUSH q b", "LLEN q"))
        .isEqualTo(List.of(1L, 1L, 2L, 2L));
    assertThat(reply(waiter)).isEqualTo(List.of("q", "b"));
  }

  @Test
  void movesChainAcrossShards() {
    List<RespClient> waiters =
        IntStream.range(0, 12)
            .mapToObj(i -> block("BLMOVE q" + i + " q" + (i + 1) + " LEFT LEFT 0"))
            .toList();
    server.run("RPUSH q0 job");
    assertThat(waiters).allSatisfy(waiter -> assertThat(reply(waiter)).isEqualTo("job"));
    assertThat(server.run("LRANGE q12 0 -1")).isEqualTo(List.of("job"));
  }

  @Test
  void aWaiterWhoseOtherShardIsBusyIsServedOnceItIsFree() {
    Store store = server.server.core().store();
    String far =
        IntStream.range(0, 100)
            .mapToObj(i -> "far" + i)
            .filter(name -> store.shardOf(Slice.of(name)) != store.shardOf(Slice.of("q")))
            .findFirst()
            .orElseThrow();
    RespClient mover = block("BLMOVE q " + far + " LEFT LEFT 0");
    RespClient next = block("BLPOP q 0");
    try (Dispatcher holder = new Dispatcher(server.server.core())) {
      holder.accessor().lock(store.shardBit(Slice.of(far)), server.nowMillis());
      assertThat(server.run("RPUSH q first second")).isEqualTo(2L);
      holder.unlock();
    }
    assertThat(reply(mover)).isEqualTo("first");
    assertThat(reply(next)).isEqualTo(List.of("q", "second"));
  }

  @Test
  void aMoveToTheWrongTypeFailsAndLeavesTheElementForTheNext() {
    RespClient mover = block("BRPOPLPUSH q text 0");
    RespClient next = block("BRPOP q 0");
    server.run("SET text x");
    server.run("RPUSH q job");
    assertThat(reply(mover)).asString().startsWith("-WRONGTYPE");
    assertThat(reply(next)).isEqualTo(List.of("q", "job"));
  }

  @Test
  void aFractionalTimeoutEndsTheWaitAndThePipelineGoesOn() {
    RespClient waiter = block("BLPOP q 1.1");
    waiter.send("PING").flush();
    server.advance(1100);
    assertThat(server.info("clients_in_timeout_table")).isEqualTo("1");
    server.advance(1);
    assertThat(reply(waiter)).isNull();
    assertThat(reply(waiter)).isEqualTo("PONG");
    assertThat(server.info("clients_in_timeout_table")).isEqualTo("0");
  }

  @Test
  void clientUnblockEndsAWaitOnce() {
    RespClient waiter = server.connect();
    long id = waiter.number("CLIENT", "ID");
    block(waiter, "BLPOP q 0");
    assertThat(server.call("CLIENT", "UNBLOCK", id)).isEqualTo(1L);
    assertThat(reply(waiter)).isNull();
    assertThat(server.call("CLIENT", "UNBLOCK", id)).isEqualTo(0L);

    block(waiter, "XREAD BLOCK 0 STREAMS s $");
    server.call("CLIENT", "UNBLOCK", id, "ERROR");
    assertThat(reply(waiter)).isEqualTo("-UNBLOCKED client unblocked via CLIENT UNBLOCK");
  }

  @Test
  void aClientThatHasGoneTakesNothing() {
    block("BLPOP q 5").close();
    TestServer.await(() -> server.info("total_blocking_keys").equals("0"));
    server.run("RPUSH q job");
    assertThat(server.run("LLEN q")).isEqualTo(1L);
    assertThat(server.info("clients_in_timeout_table")).isEqualTo("0");
  }

  @Test
  void keysThatArriveWholeFeedToo() {
    RespClient renamed = block("BLPOP a 0");
    RespClient swapped = block("BLPOP b 0");
    transact("RPUSH other 1", "RENAME other a", "SELECT 1", "RPUSH b 2");
    assertThat(reply(renamed)).isEqualTo(List.of("a", "1"));
    server.run("SWAPDB 0 1");
    assertThat(reply(swapped)).isEqualTo(List.of("b", "2"));
  }

  @Test
  void everyReaderOfAStreamGetsAnEntryButOnlyOneOfAGroup() {
    server.run("XADD s 1 f old");
    server.run("XGROUP CREATE s g $");
    List<RespClient> served =
        List.of(
            block("XREADGROUP GROUP g ann BLOCK 0 STREAMS s >"),
            block("XREAD BLOCK 0 STREAMS s $"),
            block("XREAD BLOCK 0 STREAMS s 1"));
    RespClient second = block("XREADGROUP GROUP g bob BLOCK 0 STREAMS s >");
    server.run("XADD s 2 f new");
    Object entry = List.of(List.of("s", List.of(List.of("2-0", List.of("f", "new")))));
    assertThat(served).allSatisfy(reader -> assertThat(reply(reader)).isEqualTo(entry));

    server.run("XGROUP DESTROY s g");
    assertThat(reply(second)).asString().startsWith("-NOGROUP");
  }

  @Test
  void aGroupReaderHearsThatItsStreamExpiredOrWasFlushed() {
    for (Runnable loss :
        List.<Runnable>of(() -> server.advance(11), () -> server.run("FLUSHALL"))) {
      server.run("XGROUP CREATE s g $ MKSTREAM");
      server.run("PEXPIRE s 10");
      RespClient reader = block("XREADGROUP GROUP g ann BLOCK 0 STREAMS s >");
      assertThat(server.info("total_blocking_keys_on_nokey")).isEqualTo("1");
      loss.run();
      assertThat(reply(reader)).asString().startsWith("-NOGROUP");
    }
  }

  @Test
  void racingFeedersTimeoutsAndMoversLoseAndRepeatNothing() {
    int jobs = 1500;
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<CompletableFuture<List<Object>>> workers = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        RespClient client = server.connect();
        String own = "own" + i;
        workers.add(CompletableFuture.supplyAsync(() -> work(client, own), threads));
      }
      for (int job = 0; job < jobs; job++) {
        server.call("RPUSH", "q", job);
        server.advance(job % 3);
      }
      server.run("RPUSH q stop stop stop stop");
      assertThat(workers.stream().flatMap(worker -> worker.join().stream()))
          .hasSize(jobs)
          .doesNotHaveDuplicates();
    }
  }

  private static List<Object> work(RespClient client, String own) {
    List<Object> done = new ArrayList<>();
    while (true) {
      Object job = client.plain("BLMOVE", "q", own, "LEFT", "LEFT", "0.001");
      assertThat(client.plain("LPOP", own)).isEqualTo(job);
      if ("stop".equals(job)) {
        return done;
      }
      if (job != null) {
        done.add(job);
      }
    }
  }

  private Object transact(String... commands) {
    server.run("MULTI");
    List.of(commands).forEach(server::run);
    return server.run("EXEC");
  }

  private RespClient block(String command) {
    return block(server.connect(), command);
  }

  private RespClient block(RespClient client, String command) {
    String before = server.info("blocked_clients");
    client.send((Object[]) command.split(" ", -1)).flush();
    TestServer.await(() -> !server.info("blocked_clients").equals(before));
    return client;
  }

  private static Object reply(RespClient client) {
    return Replies.plain(client.read());
  }
}
