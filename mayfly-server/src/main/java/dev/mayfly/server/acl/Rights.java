package dev.mayfly.server.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.core.CommandTable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/**
 * All that the rules of one user say. Rules are applied to a copy, which then takes the old one's
 * place, so any thread can read without a lock and a bad rule changes nothing.
 */
final class Rights {
  private final CommandTable table;
  private final Set<String> passwordHashes = new LinkedHashSet<>();

  /** The first holds the rules that stand outside parentheses. */
  private final List<Selector> selectors = new ArrayList<>();

  private boolean enabled;
  private boolean noPassword;
  private boolean skipsSanitizing;

  /** Those of a new user, who can do nothing. */
  Rights(CommandTable table, boolean allChannels) {
    this.table = table;
    selectors.add(new Selector(table, allChannels));
  }

  private Rights(Rights other) {
    table = other.table;
    passwordHashes.addAll(other.passwordHashes);
    other.selectors.forEach(selector -> selectors.add(new Selector(selector)));
    enabled = other.enabled;
    noPassword = other.noPassword;
    skipsSanitizing = other.skipsSanitizing;
  }

  /** Joins the words of each selector into one rule. One that is never closed gets no ")". */
  static List<String> joinSelectors(List<String> words) {
    List<String> rules = new ArrayList<>();
    for (int at = 0; at < words.size(); at++) {
      int first = at;
      while (words.get(first).startsWith("(")
          && !words.get(at).endsWith(")")
          && at + 1 < words.size()) {
        at++;
      }
      rules.add(String.join(" ", words.subList(first, at + 1)));
    }
    return rules;
  }

  static boolean isUnclosed(String rule) {
    return rule.startsWith("(") && !rule.endsWith(")");
  }

  /**
   * These rights after more rules.
   *
   * @param allChannels whether a new selector starts with every channel
   */
  Rights with(List<String> words, boolean allChannels) {
    Rights changed = new Rights(this);
    joinSelectors(words).forEach(rule -> changed.apply(rule, allChannels));
    return changed;
  }

  boolean isEnabled() {
    return enabled;
  }

  boolean needsPassword() {
    return !noPassword;
  }

  boolean accepts(byte[] password) {
    byte[] given = hash(password).getBytes(ISO_8859_1);
    // This comparison takes the same time wherever the two differ.
    return enabled
        && (noPassword
            || passwordHashes.stream()
                .anyMatch(known -> MessageDigest.isEqual(given, known.getBytes(ISO_8859_1))));
  }

  boolean isRestricted() {
    return !selectors.getFirst().allowsEverything();
  }

  List<Selector> selectors() {
    return selectors;
  }

  Collection<String> passwordHashes() {
    return passwordHashes;
  }

  List<String> flags() {
    String state = enabled ? "on" : "off";
    String payloads = skipsSanitizing ? "skip-sanitize-payload" : "sanitize-payload";
    return noPassword ? List.of(state, "nopass", payloads) : List.of(state, payloads);
  }

  /** The rules that give a new user these rights. */
  String describe() {
    StringJoiner text = new StringJoiner(" ");
    flags().forEach(text::add);
    passwordHashes.forEach(hash -> text.add("#" + hash));
    text.add(selectors.getFirst().describe());
    selectors.stream().skip(1).forEach(selector -> text.add("(" + selector.describe() + ")"));
    return text.toString();
  }

  private void apply(String rule, boolean allChannels) {
    String word = rule.toLowerCase(Locale.ROOT);
    switch (word) {
      case "" -> {}
      case "on", "off" -> enabled = word.equals("on");
      case "sanitize-payload", "skip-sanitize-payload" -> skipsSanitizing = word.startsWith("skip");
      case "nopass", "resetpass" -> {
        passwordHashes.clear();
        noPassword = word.equals("nopass");
      }
      case "clearselectors" -> selectors.subList(1, selectors.size()).clear();
      case "reset" -> {
        List.of("off", "resetpass", "sanitize-payload", "clearselectors")
            .forEach(step -> apply(step, allChannels));
        selectors.set(0, new Selector(table, allChannels));
      }
      default -> {
        switch (rule.charAt(0)) {
          case '>', '#' -> {
            passwordHashes.add(hashIn(rule));
            noPassword = false;
          }
          case '<', '!' -> {
            if (!passwordHashes.remove(hashIn(rule))) {
              throw new RuleException(
                  rule, "The password you are trying to remove from the user does not exist");
            }
          }
          case '(' -> selectors.add(selector(rule, allChannels));
          default -> selectors.getFirst().apply(rule);
        }
      }
    }
  }

  private Selector selector(String rule, boolean allChannels) {
    if (isUnclosed(rule)) {
      throw new RuleException(rule, "Unmatched parenthesis in selector definition");
    }
    Selector selector = new Selector(table, allChannels);
    for (String word : rule.substring(1, rule.length() - 1).split(" ", -1)) {
      try {
        if (word.endsWith(")")) { // once saved, it would read as the end of the selector
          throw RuleException.syntax(word);
        }
        if (!word.isEmpty()) {
          selector.apply(word);
        }
      } catch (RuleException problem) {
        throw new RuleException(rule, String.valueOf(problem.getMessage()));
      }
    }
    return selector;
  }

  private static String hashIn(String rule) {
    String text = rule.substring(1);
    if (rule.startsWith(">") || rule.startsWith("<")) {
      return hash(text.getBytes(ISO_8859_1));
    }
    if (!text.matches("[0-9a-f]{64}")) {
      throw new RuleException(
          rule,
          "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters");
    }
    return text;
  }

  private static String hash(byte[] password) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(password));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
