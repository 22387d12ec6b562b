package dev.mayfly.server.snapshot;

import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Several clients that keep changing keys of every type, in ways that depend on time and chance.
 */
public final class Churn implements AutoCloseable {
  private static final String SCRIPT =
      "redis.call('set',KEYS[1],redis.call('time')[2]) return redis.call('spop',KEYS[2])";
  private static final List<String> COMMANDS =
      List.of(
          "SET s# v#",
          "SET s# @ PX #1",
          "SET s# @ EX 9999",
          "APPEND s# x",
          "INCRBYFLOAT n# 0.1",
          "GETEX s# PX #1",
          "PEXPIRE l# #00",
          "PERSIST s#",
          "DEL h#",
          "RENAME s# s#",
          "MOVE s# 9",
          "COPY z# z# REPLACE",
          "MSET s# a s# b",
          "RPUSH l# # @",
          "LMOVE l# l# LEFT RIGHT",
          "SADD t# # # #",
          "SPOP t#",
          "SUNIONSTORE t# t# t#",
          "ZADD z# # m#",
          "ZPOPMIN z#",
          "HSET h# f# # f1 a",
          "HPEXPIRE h# #1 FIELDS 1 f1",
          "HINCRBYFLOAT h# g 0.1",
          "XADD x# MAXLEN ~ 5 * f #",
          "PFADD p# #",
          "SETBIT b# # 1",
          "EVAL ! 2 s# t#",
          "MULTI;INCR n#;SELECT 9;SET s# #;SELECT 0;EXEC");

  private final List<CompletableFuture<Void>> clients = new ArrayList<>();
  private final AtomicLong rounds = new AtomicLong();
  private volatile boolean stopped;

  public Churn(int port) {
    for (int seed = 0; seed < 3; seed++) {
      Random random = new Random(seed);
      clients.add(
          CompletableFuture.runAsync(() -> run(port, random), task -> new Thread(task).start()));
    }
  }

  /** Returns after the clients have sent so many more batches of 50. */
  public void await(int batches) {
    long target = rounds.get() + batches;
    TestServer.await(
        () -> rounds.get() >= target || clients.stream().anyMatch(CompletableFuture::isDone));
  }

  @Override
  public void close() {
    stopped = true;
    clients.forEach(CompletableFuture::join);
  }

  private void run(int port, Random random) {
    try (RespClient client = RespClient.connect(port)) {
      while (!stopped) {
        int sent = 0;
        while (sent < 50) {
          for (String command : COMMANDS.get(random.nextInt(COMMANDS.size())).split(";", -1)) {
            client.send(
                List.of(command.split(" ", -1)).stream().map(word -> fill(word, random)).toArray());
            sent++;
          }
        }
        for (; sent > 0; sent--) {
          client.read();
        }
        rounds.incrementAndGet();
      }
    }
  }

  private static String fill(String word, Random random) {
    return switch (word) {
      case "!" -> SCRIPT;
      case "@" -> "x".repeat(random.nextInt(20_000));
      default -> word.replace("#", Integer.toString(1 + random.nextInt(150)));
    };
  }
}
