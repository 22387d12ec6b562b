package dev.mayfly.server.acl;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.resp.Args;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out which databases, keys and channels a request uses, and holds them against a user's
 * rights.
 */
final class Checker {
  private static final int ALLOWED = -1;
  private static final int RULE_PREFIX = 2;
  private static final int MIGRATE_KEY = 3;
  private static final int MIGRATE_FIRST_OPTION = 6;

  private final int databaseCount;
  private final Set<Command> usingDatabase = new HashSet<>();
  private final Map<Command, KeySpec[]> keySpecs = new HashMap<>();

  /** Every command must have been declared. */
  Checker(CommandTable table, int databaseCount) {
    this.databaseCount = databaseCount;
    Set<Category> aboutData = Set.of(Category.KEYSPACE, Category.READ, Category.WRITE);
    for (Command command : table.all()) {
      KeySpec[] specs =
          command.keySpecs().stream().filter(spec -> !spec.namesChannels()).toArray(KeySpec[]::new);
      if (specs.length > 0) {
        keySpecs.put(command, specs);
      }
      if (specs.length > 0 || command.aclCategories().stream().anyMatch(aboutData::contains)) {
        usingDatabase.add(command);
      }
    }
  }

  /** Why the request is refused, or null if some selector allows it. */
  @Nullable Denial check(Rights rights, Command command, Args args, int database) {
    Denial worst = null;
    for (Selector selector : rights.selectors()) {
      Denial denial = check(selector, command, args, database);
      if (denial == null) {
        return null;
      }
      if (worst == null || denial.outranks(worst)) {
        worst = denial;
      }
    }
    return worst;
  }

  @Nullable Denial check(Selector selector, Command command, Args args, int database) {
    int index =
        selector.hasAllDatabases() ? ALLOWED : deniedDatabase(selector, command, args, database);
    if (index != ALLOWED) {
      return new Denial(Denial.Reason.DATABASE, index);
    }
    if (!selector.commands().allows(command, args)) {
      return new Denial(Denial.Reason.COMMAND, 0);
    }
    index = selector.hasAllKeys() ? ALLOWED : deniedKey(selector, command, args);
    if (index != ALLOWED) {
      return new Denial(Denial.Reason.KEY, index);
    }
    index = command.has(Flag.PUBSUB) ? deniedChannel(selector, command, args) : ALLOWED;
    return index == ALLOWED ? null : new Denial(Denial.Reason.CHANNEL, index);
  }

  /** The database that a word names, or -1 if the command will refuse it anyway. */
  int databaseIn(Slice word) {
    long number = Decimal.parse(word);
    return number >= 0 && number < databaseCount ? (int) number : -1;
  }

  private int deniedDatabase(Selector selector, Command command, Args args, int current) {
    int index =
        switch (command.name()) {
          case "select", "swapdb" -> deniedNumber(selector, args, 1);
          case "move" -> deniedNumber(selector, args, 2);
          case "copy" -> deniedNumber(selector, args, 3);
          case "flushall" -> hasEachDatabase(selector) ? ALLOWED : 0;
          default -> ALLOWED;
        };
    boolean usesCurrent = usingDatabase.contains(command) && !command.name().equals("swapdb");
    return index == ALLOWED && usesCurrent && !selector.allowsDatabase(current) ? 0 : index;
  }

  /** In these commands, every number from {@code first} on is a database. */
  private int deniedNumber(Selector selector, Args args, int first) {
    for (int at = first; at < args.count(); at++) {
      int database = databaseIn(args.get(at));
      if (database >= 0 && !selector.allowsDatabase(database)) {
        return at;
      }
    }
    return ALLOWED;
  }

  private boolean hasEachDatabase(Selector selector) {
    int database = 0;
    while (database < databaseCount && selector.allowsDatabase(database)) {
      database++;
    }
    return database == databaseCount;
  }

  private int deniedKey(Selector selector, Command command, Args args) {
    KeySpec[] specs = keySpecs.get(command);
    if (specs == null) {
      return command.name().equals("rule|set") ? deniedInRule(args) : ALLOWED;
    }
    // A search for their keywords could be misled by a pattern or password that is spelled like
    // one.
    return switch (command.name()) {
      case "sort" -> deniedInSort(selector, args);
      case "migrate" -> deniedInMigrate(selector, args);
      default -> deniedInSpecs(selector, command, specs, args);
    };
  }

  private static int deniedInSpecs(Selector selector, Command command, KeySpec[] specs, Args args) {
    for (KeySpec spec : specs) {
      int first = spec.first(args);
      int index =
          deniedAmong(
              selector,
              args,
              first,
              spec.end(args, first),
              spec.step(),
              needs(command.keyFlags(spec, args)));
      if (index != ALLOWED) {
        return index;
      }
    }
    return ALLOWED;
  }

  private static int deniedInSort(Selector selector, Args args) {
    if (deniedAmong(selector, args, 1, 2, 1, Selector.READ) != ALLOWED) {
      return 1;
    }
    int destination = 0;
    for (int at = 2; at + 1 < args.count(); at++) {
      Slice option = args.get(at);
      if (option.is("STORE")) {
        destination = ++at;
      } else if (option.is("BY") || option.is("GET")) {
        at++;
      }
    }
    return destination == 0 || selector.allowsKey(args.get(destination), Selector.WRITE)
        ? ALLOWED
        : destination;
  }

  private static int deniedInMigrate(Selector selector, Args args) {
    int at = MIGRATE_FIRST_OPTION;
    while (at < args.count() && !args.get(at).is("KEYS")) {
      at += args.get(at).is("AUTH") ? 2 : args.get(at).is("AUTH2") ? 3 : 1;
    }
    int both = Selector.READ | Selector.WRITE;
    return at < args.count()
        ? deniedAmong(selector, args, at + 1, args.count(), 1, both)
        : deniedAmong(selector, args, MIGRATE_KEY, MIGRATE_KEY + 1, 1, both);
  }

  /**
   * An expiry log copies values, from any key under the prefix to a stream of the caller's choice.
   */
  private static int deniedInRule(Args args) {
    for (int at = RULE_PREFIX + 1; at < args.count(); at++) {
      if (args.get(at).is("EXPIRELOG")) {
        return RULE_PREFIX;
      }
    }
    return ALLOWED;
  }

  private static int deniedAmong(
      Selector selector, Args args, int first, int end, int step, int needed) {
    for (int at = first; at < Math.min(end, args.count()); at += step) {
      if (!selector.allowsKey(args.get(at), needed)) {
        return at;
      }
    }
    return ALLOWED;
  }

  private static int needs(String keyFlags) {
    boolean writes =
        keyFlags.contains("update") || keyFlags.contains("insert") || keyFlags.contains("delete");
    return (keyFlags.contains("access") ? Selector.READ : 0) | (writes ? Selector.WRITE : 0);
  }

  private static int deniedChannel(Selector selector, Command command, Args args) {
    int end =
        switch (command.name()) {
          case "publish", "spublish" -> Math.min(2, args.count());
          case "subscribe", "ssubscribe", "psubscribe" -> args.count();
          default -> 0;
        };
    for (int at = 1; at < end; at++) {
      if (!selector.allowsChannel(args.get(at), command.name().equals("psubscribe"))) {
        return at;
      }
    }
    return ALLOWED;
  }
}
