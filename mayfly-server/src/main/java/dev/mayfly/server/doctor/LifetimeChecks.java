package dev.mayfly.server.doctor;

import dev.mayfly.server.doctor.Report.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds keys that never expire, and keys that expire together, and writes the rules against them.
 */
final class LifetimeChecks {
  // A few keys without a TTL are settings and counters, not a leak.
  private static final int MANY_KEYS = 100;
  private static final int SEVERAL_KEYS = 10;
  private static final double LARGE_SHARE = 0.05;
  private static final long MUCH_MEMORY = 8 * Units.MEGABYTE;

  private static final Pattern GIVES_TTL = Pattern.compile("\\b(max)?ttl\\b");

  private final Sample sample;
  private final List<RuleSummary> rules;
  private final boolean mayfly;
  private final List<Trouble> troubles = new ArrayList<>();

  private record Trouble(KeyGroup group, boolean immortal, Optional<Cliff> cliff) {}

  LifetimeChecks(Sample sample, List<KeyGroup> groups, List<RuleSummary> rules, boolean mayfly) {
    this.sample = sample;
    this.rules = rules;
    this.mayfly = mayfly;
    KeyGroup all = new KeyGroup("", sample.keys());
    long allKeys = all.keys();
    for (KeyGroup group : groups) {
      troubles.add(new Trouble(group, leaks(group, allKeys), cliffIn(group)));
    }
    // Trouble can be spread so thinly over the prefixes that only their sum shows it.
    boolean thinLeak = troubles.stream().noneMatch(Trouble::immortal) && leaks(all, allKeys);
    boolean noCliff = troubles.stream().allMatch(trouble -> trouble.cliff.isEmpty());
    troubles.add(new Trouble(all, thinLeak, noCliff ? cliffIn(all) : Optional.empty()));
  }

  Optional<Finding> immortalKeys() {
    List<Trouble> found = troubles.stream().filter(Trouble::immortal).toList();
    return finding(
        "no-ttl",
        "Keys that never expire",
        found,
        found.stream().map(trouble -> describeImmortal(trouble.group)).toList(),
        mayfly
            ? "If they are cached data, give them a lifetime that suits how stale they may be."
                + " A rule acts on a key when it is next written; SCAN 0 NOTTL lists the rest."
            : "If they are cached data, give every write a TTL (SET ... EX) that suits how stale"
                + " they may be. On Mayfly a rule does that for every client.");
  }

  Optional<Finding> cliffs() {
    List<Trouble> found = troubles.stream().filter(trouble -> trouble.cliff.isPresent()).toList();
    return finding(
        "expiry-cliff",
        "Many keys are due at once",
        found,
        found.stream().map(this::describeCliff).toList(),
        "They will all miss together, and that load will fall on the database. "
            + (mayfly
                ? "Jitter spreads the keys that are written from now on."
                : "Add a random amount to each TTL. On Mayfly a rule does that for every client."));
  }

  private Optional<Finding> finding(
      String id, String title, List<Trouble> found, List<String> evidence, String remedy) {
    List<String> config = found.stream().map(this::rule).toList();
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(new Finding(id, title, sample.estimated(), evidence, remedy, config));
  }

  private static boolean leaks(KeyGroup group, long allKeys) {
    KeyGroup immortal = group.withoutTtl();
    int seen = immortal.members().size();
    long keys = immortal.keys();
    // One key met by chance must not be scaled up into a finding.
    boolean believable = seen >= 3 || seen == keys;
    return believable
        && (keys >= MANY_KEYS
            || (keys >= SEVERAL_KEYS && keys >= LARGE_SHARE * allKeys)
            || immortal.bytes() >= MUCH_MEMORY);
  }

  private Optional<Cliff> cliffIn(KeyGroup group) {
    return Cliff.among(group.members(), sample.elapsedMillis());
  }

  private String describeImmortal(KeyGroup group) {
    KeyGroup immortal = group.withoutTtl();
    long bytes = immortal.bytes();
    return "%s %s (%s) have no TTL%s"
        .formatted(
            figure(Units.count(immortal.keys())),
            keysOf(group),
            figure(Units.percent(immortal.keys(), group.keys())),
            bytes == 0 ? "" : " and hold " + figure(Units.size(bytes)));
  }

  private String describeCliff(Trouble trouble) {
    Cliff cliff = trouble.cliff.orElseThrow();
    return "%s %s (%s) expire within %s of each other, in %s"
        .formatted(
            figure(Units.count(cliff.keys())),
            keysOf(trouble.group),
            figure(Units.percent(cliff.keys(), trouble.group.keys())),
            Units.duration(Cliff.WINDOW_MILLIS),
            Units.duration(cliff.dueInMillis()));
  }

  private String keysOf(KeyGroup group) {
    if (!group.prefix().isEmpty()) {
      return "keys under " + Printable.word(group.prefixBytes());
    }
    return group.members().size() == sample.keys().size() ? "keys" : "other keys";
  }

  /**
   * One rule for all of a group's troubles. A rule replaces the one that applied before, whole, so
   * it repeats that one's options.
   */
  private String rule(Trouble trouble) {
    byte[] prefix = trouble.group.prefixBytes();
    String options = optionsInForce(Printable.of(prefix));
    if (trouble.immortal && !GIVES_TTL.matcher(options).find()) {
      long[] ttls = trouble.group.ttlsMillis();
      long likeItsKind = ttls.length == 0 ? Units.HOUR : ttls[ttls.length - 1 - ttls.length / 10];
      options += " ttl " + Units.roundDuration(likeItsKind);
    }
    if (trouble.cliff.isPresent()) {
      long jitter = Math.max(Units.MINUTE, trouble.cliff.get().dueInMillis() / 10);
      options = options.replaceFirst(" jitter \\S+", "") + " jitter " + Units.roundDuration(jitter);
    }
    return "rule " + Printable.word(prefix) + options;
  }

  private String optionsInForce(String prefix) {
    return rules.stream()
        .filter(rule -> prefix.startsWith(rule.prefix()))
        .max(Comparator.comparingInt(rule -> rule.prefix().length()))
        .map(rule -> " " + rule.options())
        .orElse("");
  }

  private String figure(String figure) {
    return Units.marked(figure, sample.estimated());
  }
}
