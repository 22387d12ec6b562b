package dev.mayfly.server.acl;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.text.Glob;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One set of permissions. A call needs all that it does to be within a single selector. */
final class Selector {
  static final int READ = 1;
  static final int WRITE = 2;

  private static final Slice EVERYTHING = Slice.of("*");

  private final CommandRules commands;

  /** What each pattern grants, as {@link #READ} and {@link #WRITE} bits. */
  private final Map<Slice, Integer> keys = new LinkedHashMap<>();

  private final Set<Slice> channels = new LinkedHashSet<>();
  private final SortedSet<Integer> databases = new TreeSet<>();
  private boolean allKeys;
  private boolean allChannels;
  private boolean allDatabases = true;

  Selector(CommandTable table, boolean allChannels) {
    this.commands = new CommandRules(table);
    this.allChannels = allChannels;
  }

  Selector(Selector other) {
    commands = new CommandRules(other.commands);
    keys.putAll(other.keys);
    channels.addAll(other.channels);
    databases.addAll(other.databases);
    allKeys = other.allKeys;
    allChannels = other.allChannels;
    allDatabases = other.allDatabases;
  }

  /** Whether this text stays one word on one line of a file. */
  static boolean isOneWord(String text) {
    return text.chars().noneMatch(c -> c == 0 || c == ' ' || (c >= '\t' && c <= '\r'));
  }

  CommandRules commands() {
    return commands;
  }

  boolean allowsEverything() {
    return allKeys && allChannels && allDatabases && commands.allowsAll();
  }

  boolean hasAllKeys() {
    return allKeys;
  }

  boolean hasAllDatabases() {
    return allDatabases;
  }

  boolean readsAnyKey() {
    return allKeys || (keys.getOrDefault(EVERYTHING, 0) & READ) != 0;
  }

  boolean allowsKey(Slice key, int needed) {
    for (Map.Entry<Slice, Integer> pattern : keys.entrySet()) {
      if ((pattern.getValue() & needed) == needed && Glob.matches(pattern.getKey(), key)) {
        return true;
      }
    }
    return allKeys;
  }

  /** A subscription's pattern has to be one of those granted, letter for letter. */
  boolean allowsChannel(Slice name, boolean isPattern) {
    for (Slice pattern : channels) {
      if (isPattern ? pattern.equals(name) : Glob.matches(pattern, name)) {
        return true;
      }
    }
    return allChannels;
  }

  boolean allowsDatabase(int database) {
    return allDatabases || databases.contains(database);
  }

  void apply(String rule) {
    String word = rule.toLowerCase(Locale.ROOT);
    switch (word) {
      case "allkeys", "~*", "resetkeys" -> {
        keys.clear();
        allKeys = !word.equals("resetkeys");
      }
      case "allchannels", "&*", "resetchannels" -> {
        channels.clear();
        allChannels = !word.equals("resetchannels");
      }
      case "alldbs", "resetdbs" -> {
        databases.clear();
        allDatabases = word.equals("alldbs");
      }
      case "allcommands" -> commands.apply("+@all");
      case "nocommands" -> commands.apply("-@all");
      default -> {
        switch (rule.isEmpty() ? ' ' : rule.charAt(0)) {
          case '+', '-' -> commands.apply(rule);
          case '~', '%' -> addKeys(rule);
          case '&' -> addChannels(rule);
          default -> setDatabases(rule);
        }
      }
    }
  }

  String describeKeys() {
    StringJoiner text = new StringJoiner(" ");
    keys.forEach(
        (pattern, granted) ->
            text.add((granted == READ ? "%R~" : granted == WRITE ? "%W~" : "~") + pattern));
    return allKeys ? "~*" : text.toString();
  }

  String describeChannels() {
    return allChannels
        ? "&*"
        : channels.stream().map(pattern -> "&" + pattern).collect(Collectors.joining(" "));
  }

  /** Empty if it has none. */
  String describeDatabases() {
    String numbers = databases.stream().map(String::valueOf).collect(Collectors.joining(","));
    return allDatabases ? "alldbs" : numbers.isEmpty() ? "" : "db=" + numbers;
  }

  /** The rules that make a new selector equal to this one. */
  String describe() {
    List<String> parts =
        List.of(
            describeKeys(),
            allChannels ? "" : "resetchannels",
            describeChannels(),
            describeDatabases().isEmpty() ? "resetdbs" : describeDatabases(),
            commands.describe());
    return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining(" "));
  }

  private void addKeys(String rule) {
    if (allKeys) {
      throw afterEverything(rule, "keys", "patterns");
    }
    String[] prefixAndPattern = rule.split("~", 2);
    String prefix = prefixAndPattern[0].toUpperCase(Locale.ROOT);
    if (!prefix.matches("(%[RW]+)?") || !isOneWord(rule)) {
      throw RuleException.syntax(rule);
    }
    int granted =
        prefix.isEmpty()
            ? READ | WRITE
            : (prefix.contains("R") ? READ : 0) | (prefix.contains("W") ? WRITE : 0);
    keys.merge(
        Slice.of(prefixAndPattern.length == 2 ? prefixAndPattern[1] : ""),
        granted,
        (had, added) -> had | added);
  }

  private void addChannels(String rule) {
    if (allChannels) {
      throw afterEverything(rule, "channels", "channels");
    }
    if (!isOneWord(rule)) {
      throw RuleException.syntax(rule);
    }
    channels.add(Slice.of(rule.substring(1)));
  }

  private void setDatabases(String rule) {
    if (!rule.regionMatches(true, 0, "db=", 0, "db=".length())) {
      throw RuleException.syntax(rule);
    }
    databases.clear();
    allDatabases = false;
    for (String number : rule.substring("db=".length()).split(",", -1)) {
      long database = Decimal.parse(Slice.of(number));
      if (database == Decimal.INVALID) {
        throw RuleException.syntax(rule);
      }
      if (database < 0 || database > Integer.MAX_VALUE) {
        throw new RuleException(rule, "The provided database ID is out of range");
      }
      databases.add((int) database);
    }
  }

  private static RuleException afterEverything(String rule, String kind, String items) {
    return new RuleException(
        rule,
        "Adding a pattern after the * pattern (or the 'all%s' flag) is not valid and does not have any effect. Try 'reset%s' to start with an empty list of %s"
            .formatted(kind, kind, items));
  }
}
