package dev.mayfly.server.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.engine.Protections;
import dev.mayfly.engine.Store;
import dev.mayfly.engine.bytes.Slice;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules in force at one time, ready for matching. A change makes a new book. */
final class Rulebook implements Protections {
  /** A rule with its counts, the name of its expiry log, and the set of that log's shard. */
  record Entry(Rule rule, RuleCounts counts, @Nullable Slice log, long logShard) {}

  private final Map<Slice, Entry> entries = new LinkedHashMap<>();
  private final Set<Slice> logs = new HashSet<>();
  private final PrefixTree<Entry> tree;
  private final long logShards;
  private final boolean sparesKeys;

  /** A prefix that the {@code earlier} book had keeps its counts. */
  Rulebook(List<Rule> rules, Store store, @Nullable Rulebook earlier) {
    long shards = 0;
    for (Rule rule : rules) {
      Slice prefix = bytes(rule.prefix());
      Entry old = earlier == null ? null : earlier.entries.get(prefix);
      RuleCounts counts = old == null ? new RuleCounts(store.shardCount()) : old.counts;
      Slice log = rule.expireLog() == null ? null : bytes(rule.expireLog());
      long logShard = log == null ? 0 : 1L << store.shardOf(log).number();
      entries.put(prefix, new Entry(rule, counts, log, logShard));
      if (log != null) {
        logs.add(log);
        shards |= logShard;
      }
    }
    tree = new PrefixTree<>(entries, logs);
    logShards = shards;
    sparesKeys = !logs.isEmpty() || rules.stream().anyMatch(Rule::noEvict);
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  @Nullable Entry match(Slice name) {
    return tree.match(name);
  }

  /** Whether the engine has to ask this book before it removes a key. */
  boolean protectsKeys() {
    return sparesKeys;
  }

  @Override
  public boolean spares(Slice name) {
    Entry entry = match(name);
    return entry == null ? logShards != 0 && logs.contains(name) : entry.rule.noEvict();
  }

  @Override
  public long shardsToRemove(Slice name) {
    Entry entry = logShards == 0 ? null : match(name);
    return entry == null ? 0 : entry.logShard;
  }

  @Override
  public long shardsToRemoveAny() {
    return logShards;
  }

  private static Slice bytes(String text) {
    return Slice.of(text.getBytes(UTF_8));
  }
}
