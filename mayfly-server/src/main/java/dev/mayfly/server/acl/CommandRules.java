package dev.mayfly.server.acl;

import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.resp.Args;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** The commands that a selector allows, and the rules that led there, which are what users see. */
final class CommandRules {
  /**
   * Valkey's commands that are missing here, wholly or in part. Files written for it name them, to
   * no effect.
   */
  private static final Set<String> ABSENT =
      Set.of("cluster", "clusterscan", "debug", "module", "restore-asking");

  private final CommandTable table;
  private final Set<Command> allowed = new HashSet<>();

  /** For commands that are not allowed as a whole, in upper case. */
  private final Map<Command, Set<String>> firstArguments = new HashMap<>();

  /** The sign of each name, since the last rule about all commands. */
  private final Map<String, Boolean> rules = new LinkedHashMap<>();

  private boolean startsWithAll;

  CommandRules(CommandTable table) {
    this.table = table;
  }

  CommandRules(CommandRules other) {
    this(other.table);
    allowed.addAll(other.allowed);
    other.firstArguments.forEach(
        (command, words) -> firstArguments.put(command, new HashSet<>(words)));
    rules.putAll(other.rules);
    startsWithAll = other.startsWithAll;
  }

  static Optional<Category> category(String name) {
    return Arrays.stream(Category.values())
        .filter(category -> category.name().equalsIgnoreCase(name))
        .findFirst();
  }

  boolean allowsAll() {
    return startsWithAll && rules.isEmpty();
  }

  boolean allows(Command command, Args args) {
    if (allowsAll() || command.has(Flag.NO_AUTH) || allowed.contains(command)) {
      return true;
    }
    Set<String> words = firstArguments.get(command);
    return words != null
        && args.count() > 1
        && words.contains(args.get(1).toString().toUpperCase(Locale.ROOT));
  }

  /** Applies a rule that starts with a sign. */
  void apply(String rule) {
    boolean allow = rule.startsWith("+");
    String name = rule.substring(1).toLowerCase(Locale.ROOT);
    if (name.equals("@all")) {
      table.all().forEach(command -> set(command, allow));
      rules.clear();
      startsWithAll = allow;
      return;
    }
    Command named = table.lookUp(name);
    if (name.startsWith("@")) {
      Category category = category(name.substring(1)).orElseThrow(() -> unknown(rule));
      table.all().stream()
          .filter(command -> command.aclCategories().contains(category))
          .forEach(command -> set(command, allow));
    } else if (named != null) {
      set(named, allow);
    } else if (!isAbsent(name)) {
      allowFirstArgument(rule, name);
    }
    rules.remove(name);
    if (!name.contains("|")) {
      rules.keySet().removeIf(earlier -> earlier.startsWith(name + "|"));
    }
    rules.put(name, allow);
  }

  String describe() {
    StringJoiner text = new StringJoiner(" ").add(startsWithAll ? "+@all" : "-@all");
    rules.forEach((name, allow) -> text.add((allow ? "+" : "-") + name));
    return text.toString();
  }

  private void allowFirstArgument(String rule, String name) {
    int bar = name.lastIndexOf('|');
    Command command = bar < 0 || rule.startsWith("-") ? null : table.lookUp(name.substring(0, bar));
    if (command == null) {
      throw unknown(rule);
    }
    if (command.name().contains("|")) {
      throw new RuleException(rule, "Allowing first-arg of a subcommand is not supported");
    }
    String word = name.substring(bar + 1);
    if (word.isEmpty() || !Selector.isOneWord(word)) {
      throw RuleException.syntax(rule);
    }
    if (!command.subcommands().isEmpty()) {
      throw unknown(rule);
    }
    firstArguments
        .computeIfAbsent(command, _ -> new HashSet<>())
        .add(word.toUpperCase(Locale.ROOT));
  }

  private void set(Command command, boolean allow) {
    if (allow) {
      allowed.add(command);
    } else {
      allowed.remove(command);
    }
    firstArguments.remove(command);
    command.subcommands().forEach(subcommand -> set(subcommand, allow));
  }

  private static boolean isAbsent(String name) {
    return Selector.isOneWord(name) && ABSENT.contains(name.split("\\|", 2)[0]);
  }

  private static RuleException unknown(String rule) {
    return new RuleException(rule, "Unknown command or category name in ACL");
  }
}
