package dev.mayfly.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * GET and SET with 100 rules, against the same server with none. The rounds alternate, so that the
 * machine's moods fall on both alike.
 */
final class RuleSuite {
  private static final int KEYS = 2_000_000;
  private static final int RULES = 100;
  private static final int PIPELINE = 64;
  private static final int CONNECTIONS = 50;
  private static final int ROUNDS = 7;
  private static final long ROUND_REQUESTS = 1_000_000;
  private static final String GET = "GET key:{n}";
  private static final String SET = "SET key:{n} {v32} EX 3600";

  static final Suite SUITE =
      Suite.ofMayfly(
          "rules",
          row("get-100-rules", GET, "ttl 1h jitter 10% maxttl 2h"),
          row("set-100-rules", SET, "ttl 1h jitter 10% maxttl 2h"),
          row("get-100-sliding-rules", GET, "ttl 2h sliding"));

  private RuleSuite() {}

  private static Suite.Row row(String name, String command, String options) {
    return new Suite.Row(name, contender -> measure(contender, name, command, options));
  }

  private static List<Figure> measure(
      Contender contender, String name, String command, String options) throws IOException {
    // Key numbers have 12 digits. Each rule takes 100,000 of them, so every key is under one.
    String rules =
        IntStream.range(0, RULES)
            .mapToObj(n -> "key:%07d %s".formatted(n, options))
            .collect(joining(" rule "));
    Load load = new Load(command, KEYS, PIPELINE, CONNECTIONS);
    double[] without = new double[ROUNDS];
    double[] with = new double[ROUNDS];
    try (Trial trial = new Trial(contender)) {
      Load.fill(trial, SET, KEYS);
      for (int round = -2;
          round < ROUNDS;
          round++) { // the first rounds warm up, and are overwritten
        without[Math.max(0, round)] = perCpuSecond(trial, load, "");
        with[Math.max(0, round)] = perCpuSecond(trial, load, rules);
      }
    }
    double base = Throughput.median(without);
    double ruled = Throughput.median(with);
    return List.of(
        Figure.gain(name + ", thousands a CPU second", ruled / 1000),
        Figure.gain(name + ", percent of the rate with no rule", 100 * ruled / base));
  }

  private static double perCpuSecond(Trial trial, Load load, String rules) throws IOException {
    trial.client().configSet("rule", rules);
    Duration before = trial.cpuTime();
    load.send(trial, ROUND_REQUESTS);
    return ROUND_REQUESTS * 1e9 / trial.cpuTime().minus(before).toNanos();
  }
}
