package dev.mayfly.server.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Clients on four event loops move amounts between accounts, while the total is checked. */
class AtomicityTest {
  private static final int ACCOUNTS = 12;

  @AutoClose private final TestServer server = new TestServer("--threads", "4");

  @Test
  void aTransactionIsNeverSeenHalfDone() {
    assertThat(
            tornTotals(
                (client, random) -> {
                  client.send("MULTI");
                  transfer(client, random);
                  client.send("EXEC");
                },
                4))
        .isZero();
    assertThat(total(server.connect())).isZero();
  }

  @Test
  void theCheckCanFailWithoutATransaction() {
    TestServer.await(() -> tornTotals(AtomicityTest::transfer, 2) > 0);
    assertThat(total(server.connect())).as("no single update is lost").isZero();
  }

  @Test
  void watchLosesNoUpdate() {
    inParallel(
        number -> {
          RespClient client = server.connect();
          for (int done = 0; done < 100; ) {
            client.call("WATCH", "n");
            Object seen = client.plain("GET", "n");
            client.call("MULTI");
            client.call("SET", "n", seen == null ? 1 : Long.parseLong((String) seen) + 1);
            done += client.call("EXEC") == null ? 0 : 1;
          }
          return 0;
        });
    assertThat(server.run("GET n")).isEqualTo("400");
  }

  private int tornTotals(BiConsumer<RespClient, Random> move, int repliesPerMove) {
    return inParallel(
        number -> {
          RespClient client = server.connect();
          Random random = new Random(number);
          int torn = 0;
          for (int round = 0; round < 60; round++) {
            IntStream.range(0, 100).forEach(i -> move.accept(client, random));
            client.flush();
            IntStream.range(0, 100 * repliesPerMove).forEach(i -> client.read());
            for (int look = 0; look < 5; look++) {
              torn += total(client) == 0 ? 0 : 1;
            }
          }
          return torn;
        });
  }

  private static void transfer(RespClient client, Random random) {
    int amount = 1 + random.nextInt(1000);
    client
        .send("DECRBY", "account" + random.nextInt(ACCOUNTS), amount)
        .send("INCRBY", "account" + random.nextInt(ACCOUNTS), amount);
  }

  private static long total(RespClient client) {
    Object[] words =
        IntStream.rangeClosed(0, ACCOUNTS)
            .mapToObj(i -> i == 0 ? "MGET" : "account" + (i - 1))
            .toArray();
    return client.list(words).stream()
        .mapToLong(balance -> balance == null ? 0 : Long.parseLong(balance.toString()))
        .sum();
  }

  private static int inParallel(IntUnaryOperator work) {
    try (var threads = Executors.newFixedThreadPool(4)) {
      List<CompletableFuture<Integer>> jobs =
          IntStream.range(0, 4)
              .mapToObj(
                  number -> CompletableFuture.supplyAsync(() -> work.applyAsInt(number), threads))
              .toList();
      return jobs.stream().mapToInt(CompletableFuture::join).sum();
    }
  }
}
