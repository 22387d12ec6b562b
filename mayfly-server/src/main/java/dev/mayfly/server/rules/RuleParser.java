package dev.mayfly.server.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.text.Words;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a rule from the words of a directive or of RULE SET. */
final class RuleParser {
  private static final int MAX_NAME_BYTES = 1024;
  private static final int MAX_DAYS = 36_500;
  private static final Set<String> WITH_VALUE = Set.of("ttl", "maxttl", "jitter", "expirelog");
  private static final Set<String> SWITCHES = Set.of("sliding", "keepttl", "noevict");
  private static final String OPTIONS =
      "ttl, maxttl, jitter, sliding, keepttl, noevict and expirelog";
  private static final Pattern DURATION = Pattern.compile("(\\d{1,18})(ms|s|m|h|d|)");
  private static final Pattern PERCENTAGE = Pattern.compile("(\\d{1,3}(\\.\\d{1,6})?)%");

  /** The options in the order given. A switch has the empty value. */
  private final Map<String, String> given = new LinkedHashMap<>();

  private RuleParser() {}

  /**
   * Reads a prefix and its options.
   *
   * @throws ConfigException naming the cause, if they are bad or contradict each other
   */
  static Rule parse(List<String> words) {
    if (words.size() < 2) {
      throw new ConfigException("a rule needs a prefix and at least one of " + OPTIONS);
    }
    RuleParser parser = new RuleParser();
    for (Iterator<String> rest = words.listIterator(1); rest.hasNext(); ) {
      parser.readOption(rest);
    }
    return parser.toRule(checkLength("a prefix", words.getFirst()));
  }

  /** How many words an option takes, its name included. */
  static int wordsOf(String option) {
    return WITH_VALUE.contains(option.toLowerCase(Locale.ROOT)) ? 2 : 1;
  }

  private void readOption(Iterator<String> rest) {
    String word = checkLength("an option", rest.next());
    String option = word.toLowerCase(Locale.ROOT);
    String value = "";
    if (WITH_VALUE.contains(option)) {
      if (!rest.hasNext()) {
        throw new ConfigException(option + " needs a value");
      }
      value = checkLength("the value of " + option, rest.next());
    } else if (!SWITCHES.contains(option)) {
      throw new ConfigException(
          "unknown option " + Words.quoteIfNeeded(word) + ": a rule takes " + OPTIONS);
    }
    if (given.put(option, option.equals("expirelog") ? value : value.toLowerCase(Locale.ROOT))
        != null) {
      throw new ConfigException(option + " is given twice");
    }
  }

  private Rule toRule(String prefix) {
    long ttlMillis = lifetime("ttl");
    long maxTtlMillis = lifetime("maxttl");
    if (maxTtlMillis != 0 && ttlMillis > maxTtlMillis) {
      throw new ConfigException(
          "ttl " + given.get("ttl") + " is longer than maxttl " + given.get("maxttl"));
    }
    if (given.containsKey("sliding") && ttlMillis == 0) {
      throw new ConfigException("sliding needs a ttl to slide by");
    }
    String jitter = given.getOrDefault("jitter", "0");
    boolean isShare = jitter.endsWith("%");
    return new Rule(
        prefix,
        words(),
        ttlMillis,
        maxTtlMillis,
        isShare ? 0 : millis("jitter", jitter),
        isShare ? share(jitter) : 0,
        given.containsKey("sliding"),
        given.containsKey("keepttl"),
        given.containsKey("noevict"),
        given.get("expirelog"));
  }

  private List<String> words() {
    List<String> words = new ArrayList<>();
    given.forEach(
        (option, value) -> words.addAll(List.of(option, value).subList(0, wordsOf(option))));
    return List.copyOf(words);
  }

  private long lifetime(String option) {
    String text = given.get(option);
    long millis = text == null ? 0 : millis(option, text);
    if (text != null && millis == 0) {
      throw new ConfigException(option + " must be more than 0");
    }
    return millis;
  }

  private static long millis(String option, String text) {
    Matcher duration = DURATION.matcher(text);
    if (!duration.matches()) {
      throw new ConfigException(
          option
              + " needs a duration such as 500ms, 30s, 5m, 2h or 7d, not "
              + Words.quoteIfNeeded(text));
    }
    TimeUnit unit =
        switch (duration.group(2)) {
          case "ms" -> TimeUnit.MILLISECONDS;
          case "m" -> TimeUnit.MINUTES;
          case "h" -> TimeUnit.HOURS;
          case "d" -> TimeUnit.DAYS;
          default -> TimeUnit.SECONDS;
        };
    long millis = unit.toMillis(Long.parseLong(duration.group(1)));
    if (millis > TimeUnit.DAYS.toMillis(MAX_DAYS)) {
      throw new ConfigException(option + " must be at most " + MAX_DAYS + "d");
    }
    return millis;
  }

  private static double share(String text) {
    Matcher percentage = PERCENTAGE.matcher(text);
    if (!percentage.matches() || Double.parseDouble(percentage.group(1)) > 100) {
      throw new ConfigException(
          "jitter needs a percentage from 0% to 100%, not " + Words.quoteIfNeeded(text));
    }
    return Double.parseDouble(percentage.group(1)) / 100;
  }

  private static String checkLength(String what, String word) {
    if (word.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw new ConfigException(what + " must be at most " + MAX_NAME_BYTES + " bytes long");
    }
    return word;
  }
}
