package dev.mayfly.server.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The sampled keys of one kind.
 *
 * <p>A prefix ends at the first colon, or in a name with none, at the first other separator. It
 * takes in the next segment too while that has few values and each is common: "shop:cart:7" belongs
 * to "shop:cart:", but "user:7:name" to "user:".
 *
 * @param prefix one char per byte; empty for the keys that belong to no listed group
 */
record KeyGroup(String prefix, List<SampledKey> members) {
  private static final int MAX_GROUPS = 20;
  private static final int MAX_SEGMENTS = 4;
  private static final int MAX_KINDS_PER_SEGMENT = 12;
  private static final int MIN_KEYS_PER_KIND = 20;
  private static final String OTHER_SEPARATORS = "/|._-";

  /** The largest groups, by keys or by memory, and then one for all other keys. */
  static List<KeyGroup> of(List<SampledKey> keys) {
    List<KeyGroup> groups = new ArrayList<>();
    KeyGroup all = new KeyGroup("", keys);
    all.split(0, groups);

    double allKeys = Math.max(1, all.keys());
    double allBytes = Math.max(1, all.bytes());
    record Ranked(KeyGroup group, double share) {}
    List<Ranked> ranking =
        groups.stream()
            .map(g -> new Ranked(g, Math.max(g.keys() / allKeys, g.bytes() / allBytes)))
            .sorted(Comparator.comparingDouble(Ranked::share).reversed())
            .toList();

    List<KeyGroup> listed = new ArrayList<>();
    List<SampledKey> others = new ArrayList<>();
    for (Ranked ranked : ranking) {
      KeyGroup group = ranked.group();
      boolean oneOff = group.members.size() == 1 && ranked.share() < 0.01;
      if (group.prefix.isEmpty() || oneOff || listed.size() == MAX_GROUPS) {
        others.addAll(group.members);
      } else {
        listed.add(group);
      }
    }
    if (!others.isEmpty()) {
      listed.add(new KeyGroup("", others));
    }
    return listed;
  }

  long keys() {
    return Math.round(members.stream().mapToDouble(SampledKey::weight).sum());
  }

  long bytes() {
    return Math.round(members.stream().mapToDouble(key -> key.bytes() * key.weight()).sum());
  }

  KeyGroup withoutTtl() {
    return new KeyGroup(prefix, members.stream().filter(key -> !key.expires()).toList());
  }

  /** The TTLs of the members that have one, in rising order. */
  long[] ttlsMillis() {
    return members.stream()
        .filter(SampledKey::expires)
        .mapToLong(SampledKey::ttlMillis)
        .sorted()
        .toArray();
  }

  byte[] prefixBytes() {
    return prefix.getBytes(ISO_8859_1);
  }

  private void split(int segments, List<KeyGroup> groups) {
    Map<String, List<SampledKey>> kinds = new TreeMap<>();
    for (SampledKey key : members) {
      kinds.computeIfAbsent(longerPrefix(key.head()), _ -> new ArrayList<>()).add(key);
    }
    boolean fewAndCommon =
        kinds.size() <= MAX_KINDS_PER_SEGMENT && members.size() >= kinds.size() * MIN_KEYS_PER_KIND;
    if (segments > 0 && (segments == MAX_SEGMENTS || !fewAndCommon)) {
      groups.add(this);
      return;
    }
    kinds.forEach(
        (longer, keys) -> {
          KeyGroup kind = new KeyGroup(longer, keys);
          if (longer.equals(prefix)) {
            groups.add(kind);
          } else {
            kind.split(segments + 1, groups);
          }
        });
  }

  /** This prefix and the next segment of the name, if it has one. */
  private String longerPrefix(String name) {
    int end = name.indexOf(':', prefix.length());
    for (int i = 0; end < 0 && prefix.isEmpty() && i < name.length(); i++) {
      end = OTHER_SEPARATORS.indexOf(name.charAt(i)) < 0 ? -1 : i;
    }
    return end < 0 ? prefix : name.substring(0, end + 1);
  }
}
