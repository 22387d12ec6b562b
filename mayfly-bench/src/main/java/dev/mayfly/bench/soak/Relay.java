package dev.mayfly.bench.soak;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.util.List;
import java.util.stream.IntStream;

/** Blocked clients pass batons round a ring of lists. None may be lost or doubled. */
record Relay(int port) implements Workload {
  static final String PREFIX = "kept:leg:";

  private static final int LEGS = 4;
  private static final List<String> BATONS = List.of("a", "b", "c");
  private static final String READ_ALL =
      IntStream.range(0, LEGS)
          .mapToObj(leg -> "LRANGE " + PREFIX + leg + " 0 -1")
          .collect(joining(";", "MULTI;", ";EXEC"));

  @Override
  public void start(RespClient primary, Crew crew) {
    BATONS.forEach(baton -> primary.number("RPUSH", PREFIX + 0, baton));
    for (int runner = 0; runner < 2 * LEGS; runner++) {
      String pass = "BLMOVE %s LEFT RIGHT 0.02".formatted(leg(runner) + " " + leg(runner + 1));
      crew.hire("runner", port, 20, (client, _) -> Commands.run(client, pass));
    }
    crew.hire("referee", port, 20, (client, _) -> finish(client));
  }

  @Override
  public void finish(RespClient primary) {
    List<String> batons =
        Replies.list(Commands.run(primary, READ_ALL)).stream()
            .flatMap(leg -> Replies.list(leg).stream())
            .map(Replies::text)
            .sorted()
            .toList();
    Fault.require(batons.equals(BATONS), "the batons are now %s", batons);
  }

  private static String leg(int number) {
    return PREFIX + number % LEGS;
  }
}
