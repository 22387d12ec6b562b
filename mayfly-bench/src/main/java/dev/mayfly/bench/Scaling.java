package dev.mayfly.bench;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.Server;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.core.LocalClient;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.RespWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The work of two threads against that of one, on the same keys and through the same dispatcher and
 * locks as the event loops use. No socket or load generator takes a core from them.
 */
final class Scaling {
  static final Suite SUITE =
      Suite.ofMayfly(
          "scaling",
          new Suite.Row("get-threads", _ -> measure("get-threads", "GET")),
          new Suite.Row(
              "set-threads", _ -> measure("set-threads", "SET", "v".repeat(32), "EX", "3600")));

  private static final int KEYS = 2_000_000;
  private static final int ROUNDS = 5;
  private static final Duration ROUND = Duration.ofMillis(500);
  private static final int COMMANDS_PER_CLOCK_READING = 1024;

  private Scaling() {}

  /** Sends one command for one key after another, and allocates nothing. */
  private static final class Sender extends RespWriter implements AutoCloseable {
    private final LocalClient client;
    private final ByteBuffer key = ByteBuffer.allocate(16);
    private final Args args = new Args();

    Sender(Server server, String command, String... afterKey) {
      super(256);
      client = new LocalClient(server.core());
      args.add(Slice.of(command));
      args.add(key.array(), 0, key.capacity());
      List.of(afterKey).forEach(word -> args.add(Slice.of(word)));
    }

    void send(int keyNumber) {
      key.putInt(0, keyNumber);
      args.get(1).set(key.array(), 0, key.capacity());
      length = 0;
      client.execute(args, this, _ -> {});
      if (buffer[0] == '-') {
        throw new IllegalStateException(Slice.of(take()).toString());
      }
    }

    double sendForARound() {
      ThreadLocalRandom random = ThreadLocalRandom.current();
      long start = System.nanoTime();
      long sent = 0;
      while (System.nanoTime() - start < ROUND.toNanos()) {
        for (int i = 0; i < COMMANDS_PER_CLOCK_READING; i++) {
          send(random.nextInt(KEYS));
        }
        sent += COMMANDS_PER_CLOCK_READING;
      }
      return sent * 1e9 / (System.nanoTime() - start);
    }

    @Override
    public void close() {
      client.close();
    }
  }

  private static List<Figure> measure(String row, String command, String... afterKey)
      throws IOException, InterruptedException, ExecutionException {
    Config config = Config.defaults().with("bind", "").with("save", "").with("threads", "2");
    try (Server server = Server.start(config, InstantSource.system());
        Sender filler = new Sender(server, "SET", "v".repeat(32), "EX", "3600")) {
      for (int key = 0; key < KEYS; key++) {
        filler.send(key);
      }
      Callable<Double> round =
          () -> {
            try (Sender sender = new Sender(server, command, afterKey)) {
              return sender.sendForARound();
            }
          };
      double[] one = new double[ROUNDS];
      double[] two = new double[ROUNDS];
      for (int i = 0; i < ROUNDS; i++) {
        one[i] = totalRate(round, 1);
        two[i] = totalRate(round, 2);
      }
      return List.of(
          Figure.gain(row + ", one, thousands a second", Throughput.median(one) / 1000),
          Figure.gain(row + ", two, thousands a second", Throughput.median(two) / 1000),
          Figure.gain(row + ", two / one", Throughput.median(two) / Throughput.median(one)));
    }
  }

  private static double totalRate(Callable<Double> round, int threads)
      throws InterruptedException, ExecutionException {
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      double total = 0;
      for (Future<Double> rate : pool.invokeAll(Collections.nCopies(threads, round))) {
        total += rate.get();
      }
      return total;
    }
  }
}
