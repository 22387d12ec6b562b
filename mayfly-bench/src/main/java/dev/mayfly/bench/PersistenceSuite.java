package dev.mayfly.bench;

import static java.util.Objects.requireNonNull;

import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import redis.clients.jedis.Jedis;

/** What snapshots, the append-only log and a replica cost. */
final class PersistenceSuite {
  static final Suite SUITE =
      Suite.of(
          "persistence",
          new Suite.Row("snapshot", PersistenceSuite::snapshot),
          new Suite.Row("set-ex-logged-p64", PersistenceSuite::logged),
          new Suite.Row("set-ex-replicated-p64", PersistenceSuite::replicated));

  private static final int SNAPSHOT_KEYS = 2_000_000;
  private static final int KEYS = 1_000_000;
  private static final String SET_100 = "SET key:{n} {v100} EX 3600";
  private static final String SET_32 = "SET key:{n} {v32} EX 3600";
  private static final Load WRITES = new Load(SET_32, KEYS, 64, 50);
  private static final Duration POLL = Duration.ofMillis(5);

  private PersistenceSuite() {}

  /** BGSAVE under writes, and then a start from that file. */
  private static List<Figure> snapshot(Contender contender) throws Exception {
    try (Trial trial = new Trial(contender)) {
      Load.fill(trial, SET_100, SNAPSHOT_KEYS);
      long before = heldBytes(trial.process());
      Load writes = new Load(SET_100, SNAPSHOT_KEYS, 16, 4);
      long peak = before;
      CompletableFuture<Long> longestNanos =
          CompletableFuture.supplyAsync(() -> longestWaitWhileSaving(trial));
      CompletableFuture<Void> writing =
          CompletableFuture.runAsync(
              () -> writeUntil(trial, writes, longestNanos::isDone), Thread.ofPlatform()::start);
      while (!longestNanos.isDone()) {
        peak = Math.max(peak, heldBytes(trial.process()));
        Thread.sleep(Duration.ofMillis(100));
      }
      writing.join();
      return List.of(
          Figure.cost("snapshot, percent more memory", 100.0 * (peak - before) / before),
          Figure.cost("snapshot, longest wait ms", longestNanos.join() / 1e6),
          Figure.cost("snapshot, ms to restart with 2M keys", restartMillis(contender, trial)));
    }
  }

  private static void writeUntil(Trial trial, Load writes, BooleanSupplier done) {
    try {
      while (!done.getAsBoolean()) {
        writes.runFor(trial, 1);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Of BGSAVE itself, and of one client's writes until it is over. */
  private static long longestWaitWhileSaving(Trial trial) {
    try (Jedis client = trial.connect()) {
      long start = System.nanoTime();
      client.bgsave();
      long longest = System.nanoTime() - start;
      for (int key = 0; key % 100 != 0 || isSaving(client); key++) {
        start = System.nanoTime();
        client.expire("key:%012d".formatted(key), 3600);
        longest = Math.max(longest, System.nanoTime() - start);
      }
      return longest;
    }
  }

  private static boolean isSaving(Jedis client) {
    return client.info("persistence").contains("rdb_bgsave_in_progress:1");
  }

  private static double restartMillis(Contender contender, Trial saved) throws Exception {
    String folder = requireNonNull(saved.client().configGet("dir").get("dir"));
    long start = System.nanoTime();
    try (Trial restarted = new Trial(contender, "--dir", folder)) {
      await(() -> restarted.client().info("persistence").contains("\nloading:0"));
      double millis = (System.nanoTime() - start) / 1e6;
      if (restarted.client().dbSize() != SNAPSHOT_KEYS) {
        throw new IOException(contender.product() + " did not get every key back");
      }
      return millis;
    }
  }

  /** Shared pages count once, so a forked child adds just what has been copied. */
  private static long heldBytes(ProcessHandle process) {
    try {
      List<String> lines = Files.readAllLines(Path.of("/proc/" + process.pid(), "smaps_rollup"));
      return process.children().mapToLong(PersistenceSuite::heldBytes).sum()
          + lines.stream()
              .filter(line -> line.startsWith("Pss:"))
              .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
    } catch (IOException ended) {
      return 0;
    }
  }

  /** Rewrites are off, because whether one falls into a round is chance. */
  private static List<Figure> logged(Contender contender) throws IOException {
    try (Trial trial =
        new Trial(contender, "--appendonly", "yes", "--auto-aof-rewrite-percentage", "0")) {
      Load.fill(trial, SET_32, KEYS);
      return Speed.of(trial, WRITES).figures("set-ex-logged-p64");
    }
  }

  /** The replica is of the same product, and shares the load's cores. */
  private static List<Figure> replicated(Contender contender) throws Exception {
    try (Trial trial = new Trial(contender, "--repl-diskless-sync-delay", "0");
        var _ =
            ServerProcess.start(
                Cores.forLoad(List.of(contender.program().toString())),
                "--replicaof",
                "127.0.0.1",
                Integer.toString(trial.port()))) {
      await(() -> trial.client().info("replication").contains("state=online"));
      Load.fill(trial, SET_32, KEYS);
      Speed speed = Speed.of(trial, WRITES);
      if (trial.client().waitReplicas(1, 30_000) != 1
          || !trial.client().info("stats").contains("sync_full:1\r")) {
        throw new IOException("The replica of " + contender.product() + " did not keep up");
      }
      return speed.figures("set-ex-replicated-p64");
    }
  }

  private static void await(BooleanSupplier condition) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > Duration.ofMinutes(1).toNanos()) {
        throw new IOException("The server did not get ready within a minute");
      }
      Thread.sleep(POLL);
    }
  }
}
