package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.ScriptOutputType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One cache's tags. Each tag in use is a key that holds a stamp. A value records the stamps of its
 * tags, and counts only while they all stand. To invalidate a tag is to delete its key, however
 * many values bear it. A tag's key that the server evicts makes misses, where an evicted list of
 * tagged keys would make invalidations fail unnoticed.
 *
 * <p>A load learns its tags only when it ends. So the cache has an epoch, a number that starts at
 * random and that each invalidation increases, and a new stamp is the epoch of its making. A stamp
 * later than the epoch in which a load began may follow an invalidation, and that load is dropped.
 */
final class Tags {
  private static final Script TAGS = new Script("tags.lua");

  /** Epochs farther apart than this began at different random numbers: the key was lost. */
  private static final long MOST_INVALIDATIONS_IN_A_LOAD = 1L << 32;

  private final Link link;
  private final String prefix;

  /** {@code prefix} puts all the keys in one Cluster slot. */
  Tags(Link link, String prefix) {
    this.link = link;
    this.prefix = prefix;
  }

  /** What the key of every tag starts with. */
  String keyPrefix() {
    return prefix + "tag:";
  }

  /** The epoch now, which is kept for at least {@code millis}. */
  CompletableFuture<Long> epoch(long millis) {
    return ask("stamp", List.of(), millis).thenApply(values -> Long.valueOf(values.get(0)));
  }

  /** The stamps that stand for these tags, which are kept for at least {@code millis}. */
  CompletableFuture<Map<String, String>> current(List<String> tags, long millis) {
    return ask("read", tags, millis).thenApply(values -> byTag(tags, values));
  }

  /** Stamps for a new value, or none if a tag may have been invalidated after {@code since}. */
  CompletableFuture<Optional<Map<String, String>>> stamp(
      List<String> tags, long millis, OptionalLong since) {
    if (tags.isEmpty()) {
      return completedFuture(Optional.of(Map.of()));
    }
    return link.send(call("stamp", tags, millis))
        .thenApply(
            values ->
                since.isEmpty() || predate(values, since.getAsLong())
                    ? Optional.of(byTag(tags, values))
                    : Optional.empty());
  }

  CompletableFuture<Boolean> invalidate(String tag) {
    return link.send(call("invalidate", List.of(tag), 0)).thenApply(none -> true);
  }

  private static boolean predate(List<String> epochAndStamps, long since) {
    long epoch = Long.parseLong(epochAndStamps.get(0));
    return epoch >= since
        && epoch - since < MOST_INVALIDATIONS_IN_A_LOAD
        && epochAndStamps.stream()
            .skip(1)
            .mapToLong(Long::parseLong)
            .noneMatch(stamp -> stamp > since && stamp <= epoch);
  }

  private static Map<String, String> byTag(List<String> tags, List<String> epochAndStamps) {
    Map<String, String> stamps = new HashMap<>();
    for (int i = 0; i < tags.size(); i++) {
      stamps.put(tags.get(i), epochAndStamps.get(i + 1));
    }
    return stamps;
  }

  private CompletableFuture<List<String>> ask(String operation, List<String> tags, long millis) {
    return link.ask(prefix.getBytes(UTF_8), call(operation, tags, millis));
  }

  private Link.Command<List<String>> call(String operation, List<String> tags, long millis) {
    byte[][] keys =
        Stream.concat(Stream.of(prefix + "epoch"), tags.stream().map(keyPrefix()::concat))
            .map(key -> key.getBytes(UTF_8))
            .toArray(byte[][]::new);
    long firstEpoch = UUID.randomUUID().getLeastSignificantBits() & (Long.MAX_VALUE >> 1);
    Link.Command<List<byte[]>> script =
        TAGS.call(ScriptOutputType.MULTI, keys, operation, Math.max(1, millis), firstEpoch);
    return commands ->
        script
            .apply(commands)
            .thenApply(values -> values.stream().map(value -> new String(value, UTF_8)).toList());
  }
}
