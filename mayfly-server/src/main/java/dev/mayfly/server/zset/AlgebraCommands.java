package dev.mayfly.server.zset;

import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.zset.Combination.Operation;
import dev.mayfly.server.zset.Combination.Use;

/** Unions, intersections and differences of sorted and plain sets. */
final class AlgebraCommands {
  private static final String KEYS = "numkeys key [key ...]";
  private static final String WEIGHTED =
      KEYS + " [WEIGHTS weight [weight ...]] [AGGREGATE SUM|MIN|MAX]";

  private AlgebraCommands() {}

  static void declare(Declarer commands) {
    declarePair(commands, "zunion", WEIGHTED, "the members of any set", Operation.UNION);
    declarePair(commands, "zinter", WEIGHTED, "the members that all sets share", Operation.INTER);
    declarePair(commands, "zdiff", KEYS, "the members that only the first set has", Operation.DIFF);
    commands
        .add(
            "zintercard",
            -3,
            KEYS + " [LIMIT limit]",
            "Counts the members that all sets share.",
            AlgebraCommands::count)
        .flags(READONLY)
        .keys(KeySpec.counted(1, 1, "RO access"));
  }

  private static void declarePair(
      Declarer commands, String name, String syntax, String what, Operation operation) {
    commands
        .add(
            name,
            -3,
            syntax + " [WITHSCORES]",
            "Lists " + what + ".",
            call -> new Combination(call, operation, Use.LIST).list(call))
        .flags(READONLY)
        .keys(KeySpec.counted(1, 1, "RO access"));
    Event event = new Event('z', name + "store");
    commands
        .add(
            event.name(),
            -4,
            "destination " + syntax,
            "Stores " + what + ".",
            call -> store(call, operation, event))
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(1, "OW update"), KeySpec.counted(2, 1, "RO access"));
  }

  private static void store(Call call, Operation operation, Event event) {
    Combination combination = new Combination(call, operation, Use.STORE);
    call.reserve(combination.maxBytes());
    try (Result result = Result.beside(call, 1)) {
      combination.fill(result);
      result.store(call, 1, event);
    }
  }

  private static void count(Call call) {
    call.reply().integer(new Combination(call, Operation.INTER, Use.COUNT).filter(0, (_, _) -> {}));
  }
}
