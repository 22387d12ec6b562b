package dev.mayfly.bench;

import dev.mayfly.bench.Sweep.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * GET and SET from the least to the most: of bytes, connections, keys, and time since the start.
 */
final class RangeSuites {
  private static final String GET = "GET key:{n}";
  private static final String SET = "SET key:{n} {v32}";
  private static final int KEYS = 100_000;
  private static final int STORED_BYTES = 64_000_000;
  private static final int KEYS_PER_MSET = 10;
  private static final int FIRST_SECONDS = 5;

  static final Suite VALUES =
      new Sweep(
          "values",
          Stream.of(
                  value("8b", 8, 64, 50),
                  value("640b", 640, 16, 50),
                  value("4kb", 4_000, 16, 50),
                  value("64kb", 64_000, 1, 50),
                  value("1mb", 1_000_000, 1, 10),
                  value("10mb", 10_000_000, 1, 4))
              .flatMap(List::stream)
              .toList());

  static final Suite CONNECTIONS =
      new Sweep(
          "connections",
          connections(1),
          connections(50),
          connections(500),
          connections(5000),
          Step.timing("connect-get-close", SET, new Load(GET, KEYS, 1, 50).with("-k", "0")));

  static final Suite KEYSPACE =
      new Sweep("keyspace", keys("100k", 100_000), keys("5m", 5_000_000), keys("50m", 50_000_000));

  static final Suite START =
      Suite.of(
          "start",
          start("start-get-set", GET + " ; " + SET),
          start("start-script", "EVAL \"return redis.call('INCR', KEYS[1])\" 1 key:{n}"));

  private RangeSuites() {}

  private static List<Step> value(String label, int bytes, int pipeline, int connections) {
    String set = "SET key:{n} {v" + bytes + "}";
    int keys = Math.min(KEYS, STORED_BYTES / bytes);
    return List.of(
        Step.timing("get-" + label, set, new Load(GET, keys, pipeline, connections)),
        Step.timing("set-" + label, set, new Load(set, keys, pipeline, connections)));
  }

  /** Each round connects anew, and sends at least 20 commands on each connection. */
  private static Step connections(int count) {
    String name = "connections-" + count;
    Load load = new Load(GET, KEYS, 1, count);
    return new Step(
        name,
        trial -> {
          Load.fill(trial, SET, KEYS);
          return Speed.of(trial, n -> load.send(trial, n), 20L * count).figures(name);
        });
  }

  private static Step keys(String label, int keys) {
    return new Step(
        "keys-" + label,
        trial -> {
          new Load("MSET" + " key:{n} {v32}".repeat(KEYS_PER_MSET), keys, 50, 1)
              .with("--sequential")
              .send(trial, keys / KEYS_PER_MSET);
          if (trial.client().dbSize() != keys) {
            throw new IOException("The fill stored " + trial.client().dbSize() + " keys");
          }
          return Stream.of(
                  Speed.of(trial, new Load(GET, keys, 64, 50)).figures("keys-" + label + ", GET"),
                  Speed.of(trial, new Load(SET, keys, 64, 50)).figures("keys-" + label + ", SET"))
              .flatMap(List::stream)
              .toList();
        });
  }

  private static Suite.Row start(String name, String command) {
    return new Suite.Row(
        name,
        contender -> {
          long launched = System.nanoTime();
          try (Trial trial = new Trial(contender)) {
            trial.client().ping();
            double millis = (System.nanoTime() - launched) / 1e6;
            List<Figure> figures = new ArrayList<>();
            figures.add(Figure.cost("first reply, ms", millis));
            for (int second = 1; second <= FIRST_SECONDS; second++) {
              double rate = new Load(command, KEYS, 16, 50).runFor(trial, 1);
              figures.add(Figure.gain(name + ", thousands in second " + second, rate / 1000));
            }
            return figures;
          }
        });
  }
}
