package dev.mayfly.bench;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Observer;
import dev.mayfly.engine.Store;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.evict.EvictionPolicy;
import dev.mayfly.engine.evict.Evictor;
import dev.mayfly.engine.memory.SystemMemory;
import dev.mayfly.engine.string.Strings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Replays an access trace through the real engine under each policy: read a key, store it on a
 * miss.
 */
final class Replay implements Observer {
  private record Request(Slice name, int valueBytes) {
    static Request parse(String line) {
      String[] words = line.strip().split("\\s+", -1);
      return new Request(
          Slice.of(words[0]), words.length > 1 ? Integer.parseInt(words[1]) : DEFAULT_VALUE_BYTES);
    }
  }

  private static final int DEFAULT_VALUE_BYTES = 100;
  private static final long NOW_MILLIS = 1_800_000_000_000L;
  private static final List<EvictionPolicy> POLICIES =
      List.of(
          EvictionPolicy.ALLKEYS_RANDOM,
          EvictionPolicy.ALLKEYS_LRU,
          EvictionPolicy.ALLKEYS_LFU,
          EvictionPolicy.ALLKEYS_ADAPTIVE);

  private final List<Request> trace;
  private final byte[] zeros;

  /** Each line of the file is a key, and optionally the size of its value. */
  Replay(Path file) throws IOException {
    try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
      trace = lines.filter(line -> !line.isBlank()).map(Request::parse).toList();
    }
    zeros = new byte[trace.stream().mapToInt(Request::valueBytes).max().orElse(0)];
  }

  void report(long limitBytes) {
    System.out.println("| Policy | Missed |\n|---|--:|");
    for (EvictionPolicy policy : POLICIES) {
      String name = policy.name().toLowerCase(Locale.ROOT).replace('_', '-');
      System.out.printf(
          Locale.ROOT,
          "| %s | %.2f%% |%n",
          name,
          100.0 * misses(policy, limitBytes) / trace.size());
    }
  }

  private long misses(EvictionPolicy policy, long limitBytes) {
    try (Store store = new Store(1, 1, SystemMemory.open(), shard -> {})) {
      store.eviction().setPolicy(policy);
      store.eviction().setLimitBytes(limitBytes);
      Accessor accessor = new Accessor(store, this);
      Evictor evictor = new Evictor(accessor);
      Key key = accessor.newKey();
      for (Request request : trace) {
        accessor.lock(store.allShards(), NOW_MILLIS);
        boolean hit = accessor.open(key, 0, request.name, Intent.READ).exists();
        accessor.unlock();
        if (!hit && hasRoom(evictor, request)) {
          accessor.lock(store.allShards(), NOW_MILLIS);
          Strings.set(
              accessor.open(key, 0, request.name, Intent.WRITE),
              new Slice().set(zeros, 0, request.valueBytes),
              Key.NO_DEADLINE);
          accessor.unlock();
        }
      }
      return accessor.counts().misses;
    }
  }

  private static boolean hasRoom(Evictor evictor, Request request) {
    Evictor.Room room;
    do {
      room = evictor.makeRoom((long) request.name.length() + request.valueBytes, NOW_MILLIS);
    } while (room == Evictor.Room.LATER);
    return room == Evictor.Room.READY;
  }

  @Override
  public void beforeChange(Key key) {}

  @Override
  public void removing(Key key, Removal cause) {}
}
