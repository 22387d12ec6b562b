package dev.mayfly.bench;

import static java.util.stream.Collectors.joining;

import dev.mayfly.DirectClient;
import dev.mayfly.Mayfly;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** A command of each family through the socket, from a script and by the embedded API. */
final class CommandSuite implements Suite {
  static final Suite SUITE = new CommandSuite();

  private static final int KEYS = 20_000;
  private static final int CONNECTIONS = 10;
  private static final int DEEP = 64;
  private static final long EMBEDDED_ROUND_NANOS = 100_000_000;
  private static final int EMBEDDED_ROUNDS = 5;
  private static final String STRINGS = "SET key:{n} {v32} EX 3600";

  /** Commands that leave the size of what {@code fill} stores about as it is. */
  private record Family(String name, String fill, String commands, int pipeline, boolean inLua) {
    Family(String name, String fill, String commands) {
      this(name, fill, commands, DEEP, true);
    }

    Family slow() {
      return new Family(name, fill, commands, 1, inLua);
    }

    Family notInLua() {
      return new Family(name, fill, commands, pipeline, false);
    }

    Load load(String text) {
      return new Load(text, KEYS, pipeline, CONNECTIONS);
    }
  }

  private static final List<Family> FAMILIES =
      List.of(
          new Family("GET", STRINGS, "GET key:{n}"),
          new Family("SET", STRINGS, STRINGS),
          new Family("INCR", "SET key:{n} 0", "INCR key:{n}"),
          new Family("SETBIT", STRINGS, "SETBIT key:{n} 100 1"),
          new Family("EXPIRE", STRINGS, "EXPIRE key:{n} 3600"),
          new Family("SET+DEL", STRINGS, "SET gone {v32} ; DEL gone"),
          new Family("SCAN", STRINGS, "SCAN 0 MATCH key:*1 COUNT 100"),
          new Family("KEYS", STRINGS, "KEYS key:*999").slow(),
          new Family("RANDOMKEY", STRINGS, "RANDOMKEY"),
          new Family("DUMP", STRINGS, "DUMP key:{n}"),
          new Family(
              "HSET+HGETALL", "HSET key:{n} a 1 b 2", "HSET key:{n} c {v8} ; HGETALL key:{n}"),
          new Family("LPUSH+RPOP", "RPUSH list {n}", "LPUSH list {n} ; RPOP list"),
          new Family("SISMEMBER", "SADD set member:{n}", "SISMEMBER set member:{n}"),
          new Family("ZADD", "ZADD board {n} member:{n}", "ZADD board {n} member:{n}"),
          new Family("GEOADD", "GEOADD key:{n} 13 52 a", "GEOADD key:{n} 13.{n} 52.{n} b"),
          new Family("PFADD", "PFADD seen {n}", "PFADD seen {n}"),
          new Family("XADD", "XADD log * a {n}", "XADD log MAXLEN ~ 20000 * a {n}"),
          new Family("PUBLISH", STRINGS, "PUBLISH channel:{n} {v32}"),
          new Family("PING", STRINGS, "PING"),
          new Family("INFO", STRINGS, "INFO").slow(),
          new Family("MULTI+EXEC", STRINGS, "MULTI ; GET key:{n} ; " + STRINGS + " ; EXEC")
              .notInLua(),
          new Family("WATCH+EXEC", STRINGS, "WATCH key:{n} ; MULTI ; " + STRINGS + " ; EXEC")
              .notInLua());

  private CommandSuite() {}

  @Override
  public String name() {
    return "commands";
  }

  @Override
  public List<String> rows() {
    return FAMILIES.stream().map(Family::name).toList();
  }

  @Override
  public List<Figure> measure(Contender contender, List<String> rows) throws IOException {
    List<Sweep.Step> steps =
        FAMILIES.stream()
            .map(family -> new Sweep.Step(family.name, trial -> remote(trial, family)))
            .toList();
    List<Figure> figures = new ArrayList<>(new Sweep(name(), steps).measure(contender, rows));
    for (Family family : FAMILIES) {
      if (contender == Contender.MAYFLY && rows.contains(family.name)) {
        figures.add(Figure.gain(family.name, embedded(family) / 1000).under("Embedded"));
      }
    }
    return figures;
  }

  private static List<Figure> remote(Trial trial, Family family) throws IOException {
    Load.fill(trial, family.fill, KEYS);
    Load load = family.load(family.commands);
    Figure socket = perCpuSecond(family, Speed.of(trial, load)).under("Socket");
    if (!family.inLua) {
      return List.of(socket);
    }
    Speed scripts = Speed.of(trial, family.load(asScript(trial, load.commands())));
    return List.of(
        socket, perCpuSecond(family, scripts.times(load.commands().size())).under("Script"));
  }

  private static Figure perCpuSecond(Family family, Speed speed) {
    return Figure.gain(family.name, speed.perCpuSecond() / 1000);
  }

  /** Loads a script that runs the commands once, and returns the request that calls it. */
  private static String asScript(Trial trial, List<List<String>> commands) {
    List<String> arguments = new ArrayList<>();
    StringBuilder source = new StringBuilder("local reply");
    for (List<String> words : commands) {
      StringJoiner call = new StringJoiner(", ", "\nreply = redis.call(", ")");
      for (String word : words) {
        boolean varies = word.contains(Load.NUMBER);
        if (varies) {
          arguments.add(word);
        }
        call.add(varies ? "ARGV[" + arguments.size() + "]" : "'" + word + "'");
      }
      source.append(call);
    }
    String digest = trial.client().scriptLoad(source + "\nreturn reply");
    return "EVALSHA " + digest + " 0" + arguments.stream().map(" "::concat).collect(joining());
  }

  /** Commands a second from one thread, in the best round: the first ones are the warm-up. */
  private static double embedded(Family family) {
    try (Mayfly mayfly = Mayfly.builder().noPort().set("maxmemory", 0).start();
        DirectClient client = mayfly.client()) {
      calls(family.load(family.fill), IntStream.range(0, KEYS)).forEach(client::call);
      List<Object[]> calls = calls(family.load(family.commands), new Random(1).ints(KEYS, 0, KEYS));
      double best = 0;
      int next = 0;
      for (int round = 0; round < EMBEDDED_ROUNDS; round++) {
        long start = System.nanoTime();
        int first = next;
        do {
          for (int end = next + family.pipeline; next < end; next++) {
            client.call(calls.get(next % calls.size()));
          }
        } while (System.nanoTime() - start < EMBEDDED_ROUND_NANOS);
        best = Math.max(best, (next - first) * 1e9 / (System.nanoTime() - start));
      }
      return best;
    }
  }

  private static List<Object[]> calls(Load load, IntStream numbers) {
    List<List<String>> commands = load.commands();
    return numbers
        .mapToObj(number -> Long.toString(1_000_000_000_000L + number).substring(1))
        .flatMap(
            digits ->
                commands.stream()
                    .map(
                        words -> words.stream().map(w -> w.replace(Load.NUMBER, digits)).toArray()))
        .toList();
  }
}
