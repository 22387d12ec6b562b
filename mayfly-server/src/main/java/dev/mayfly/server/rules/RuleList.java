package dev.mayfly.server.rules;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Type;
import dev.mayfly.server.config.Types;
import dev.mayfly.server.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The value of the {@code rule} setting: one rule for each prefix, in the prefixes' order. CONFIG
 * GET and SET have them all on one line, with the word {@code rule} between them.
 */
final class RuleList implements Type<List<Rule>> {
  private static final int MAX_RULES = 10_000;
  private static final String SEPARATOR = "rule";

  private final Type<List<Rule>> directives =
      Types.repeated(
          "a prefix and options",
          RuleList::read,
          rule -> Stream.concat(Stream.of(rule.prefix()), rule.options().stream()).toList());

  /** The rules with one more, which replaces any of its prefix. */
  static List<Rule> with(List<Rule> rules, Rule rule) {
    List<Rule> changed = new ArrayList<>(rules);
    int at = Collections.binarySearch(rules, rule, Comparator.comparing(Rule::prefix));
    if (at >= 0) {
      changed.set(at, rule);
    } else if (rules.size() < MAX_RULES) {
      changed.add(-at - 1, rule);
    } else {
      throw new ConfigException("there can be at most " + MAX_RULES + " rules");
    }
    return Collections.unmodifiableList(changed);
  }

  static String text(List<String> words) {
    return words.stream().map(Words::quoteIfNeeded).collect(joining(" "));
  }

  @Override
  public String describe() {
    return directives.describe();
  }

  @Override
  public List<Rule> parse(List<String> words, List<Rule> current) {
    return append(words, List.of());
  }

  @Override
  public List<Rule> append(List<String> words, List<Rule> current) {
    List<Rule> rules = words.isEmpty() ? List.of() : current;
    for (Rule rule : directives.parse(words, current)) {
      rules = with(rules, rule);
    }
    return rules;
  }

  @Override
  public List<List<String>> lines(List<Rule> rules) {
    return directives.lines(rules);
  }

  @Override
  public String format(List<Rule> rules) {
    return rules.stream()
        .map(rule -> directives.format(List.of(rule)))
        .collect(joining(" " + SEPARATOR + " "));
  }

  @Override
  public boolean takesManyWords() {
    return true;
  }

  @Override
  public boolean repeats() {
    return true;
  }

  private static List<Rule> read(List<String> words) {
    List<Rule> rules = new ArrayList<>();
    for (int start = 0, end; start <= words.size(); start = end + 1) {
      end = start + 1;
      while (end < words.size() && !words.get(end).equalsIgnoreCase(SEPARATOR)) {
        end += RuleParser.wordsOf(words.get(end));
      }
      rules.add(RuleParser.parse(words.subList(start, Math.min(end, words.size()))));
    }
    return rules;
  }
}
