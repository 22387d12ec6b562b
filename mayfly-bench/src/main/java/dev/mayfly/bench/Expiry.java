package dev.mayfly.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.HdrHistogram.Histogram;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.params.SetParams;

/** How soon keys that nobody reads are reclaimed, and what that costs a reader. */
final class Expiry {
  static final Suite SUITE =
      Suite.of(
          "expiry",
          new Suite.Row("lateness", Expiry::lateness),
          new Suite.Row("avalanche", Expiry::avalanche));

  private static final int KEYS = 2_000_000;
  private static final int SHORT_LIVED = 20_000;
  private static final int SPREAD_MILLIS = 2000;
  private static final long PATIENCE_MILLIS = 10_000;

  private Expiry() {}

  /** Notes how long after the deadline in its name each key's expired event arrives. */
  private static final class Listener extends JedisPubSub {
    final CountDownLatch subscribed = new CountDownLatch(1);
    final CountDownLatch missing = new CountDownLatch(SHORT_LIVED);
    final double[] lateMillis = new double[SHORT_LIVED];

    Listener() {
      Arrays.fill(lateMillis, Double.POSITIVE_INFINITY);
    }

    @Override
    public void onSubscribe(String channel, int channels) {
      subscribed.countDown();
    }

    @Override
    public void onMessage(String channel, String key) {
      String[] parts = key.split(":", -1);
      if (parts[0].equals("due")) {
        lateMillis[Integer.parseInt(parts[1])] =
            (double) (System.currentTimeMillis() - Long.parseLong(parts[2]));
        missing.countDown();
      }
    }
  }

  /** A few keys fall due over two seconds, among a hundred times as many that live on. */
  private static List<Figure> lateness(Contender contender)
      throws IOException, InterruptedException {
    try (Trial trial = new Trial(contender, "--notify-keyspace-events", "Ex");
        Jedis subscriber = trial.connect()) {
      Listener listener = new Listener();
      Thread listening =
          Thread.ofPlatform()
              .daemon()
              .start(() -> subscriber.subscribe(listener, "__keyevent@0__:expired"));
      listener.subscribed.await();
      warmUp(trial);
      Load.fill(trial, "SET key:{n} {v32} EX 3600", KEYS);
      long first = System.currentTimeMillis() + 1000;
      try (Pipeline writes = trial.client().pipelined()) {
        for (int key = 0; key < SHORT_LIVED; key++) {
          long deadline = first + key % SPREAD_MILLIS;
          writes.set("due:" + key + ":" + deadline, "", SetParams.setParams().pxAt(deadline));
        }
      }
      long waitMillis = first + SPREAD_MILLIS + PATIENCE_MILLIS - System.currentTimeMillis();
      long arrived =
          listener.missing.await(waitMillis, MILLISECONDS)
              ? SHORT_LIVED
              : SHORT_LIVED - listener.missing.getCount();
      listener.unsubscribe();
      listening.join();
      Arrays.sort(listener.lateMillis);
      return List.of(
          Figure.gain("lateness, events of 20,000 within 10 s", (double) arrived),
          Figure.cost("lateness, p99 ms", listener.lateMillis[SHORT_LIVED * 99 / 100]));
    }
  }

  /** Every key falls due in the same millisecond, while one client reads without a pause. */
  private static List<Figure> avalanche(Contender contender)
      throws IOException, InterruptedException {
    try (Trial trial = new Trial(contender)) {
      warmUp(trial);
      long fillStart = System.currentTimeMillis();
      Load.fill(trial, "SET key:{n} {v32} EX 3600", KEYS);
      long deadline = 2 * System.currentTimeMillis() - fillStart + 2000;
      Load.fill(trial, "PEXPIREAT key:{n} " + deadline, KEYS);
      Jedis reader = trial.client();
      reader.set("survivor", "here");
      if (System.currentTimeMillis() >= deadline) {
        throw new IOException(
            "The keys fell due before all had their deadline: the machine is busy");
      }
      while (System.currentTimeMillis() <= deadline) {
        reader.get("survivor");
      }
      Histogram waitNanos = new Histogram(3);
      long survivors;
      do {
        long start = System.nanoTime();
        survivors = reader.dbSize();
        waitNanos.recordValue(System.nanoTime() - start);
      } while (survivors > 1);
      return List.of(
          Figure.cost(
              "avalanche, ms to reclaim 2M keys", (double) (System.currentTimeMillis() - deadline)),
          Figure.cost("avalanche, reader's p99 ms", waitNanos.getValueAtPercentile(99) / 1e6),
          Figure.cost("avalanche, reader's longest wait ms", waitNanos.getMaxValue() / 1e6));
    }
  }

  private static void warmUp(Trial trial) throws IOException, InterruptedException {
    Load.fill(trial, "SET warm:{n} v PX 200", 200_000);
    Thread.sleep(Duration.ofSeconds(1));
    trial.client().flushAll();
  }
}
