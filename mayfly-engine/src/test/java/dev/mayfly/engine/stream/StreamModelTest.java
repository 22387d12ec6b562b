package dev.mayfly.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamModelTest {
  private record Delivery(String consumer, long millis) {}

  private final TreeMap<Long, List<String>> entries = new TreeMap<>();
  private final TreeMap<String, TreeMap<Long, Delivery>> groups = new TreeMap<>();
  private long last;

  @ParameterizedTest
  @CsvSource({"1, 10, 100", "2, 10, 2", "3, 700, 100", "4, 9000, 5"})
  void behavesLikeSortedMaps(long seed, int longestValue, int nodeEntries) {
    Random random = new Random(seed);
    try (TestStore store = new TestStore(2)) {
      StreamValue stream = new StreamValue(store.write("stream").storage());
      for (int step = 0; step < 6_000; step++) {
        stream.open(store.write("stream"));
        if (random.nextBoolean()) {
          append(stream, random, longestValue, nodeEntries);
        } else {
          remove(stream, random);
          changeGroup(stream, random);
        }
        long number = random.nextLong(last + 2);
        Entries cursor = stream.entries();
        assertThat(cursor.ceiling(id(number)) ? number(cursor.id()) : null)
            .isEqualTo(entries.ceilingKey(number));
        assertThat(cursor.floor(id(number)) ? number(cursor.id()) : null)
            .isEqualTo(entries.floorKey(number));
        if (step % 500 == 0) {
          store.compact();
          store.write("copy").copyFrom(store.read("stream"));
          checkContent(store.read("stream"));
          checkContent(store.read("copy"));
        }
      }
    }
  }

  @Test
  void knowsItsBytesAndCanBeCappedByThem() {
    try (TestStore store = new TestStore(1)) {
      Key key = store.write("stream");
      StreamValue stream = new StreamValue(key.storage()).open(key);
      long before = key.storage().blocks.allocatedBytes();
      Fields fields = new Fields().add(Slice.of("temperature"), Slice.of("21.5"));
      for (int i = 1; i <= 100_000; i++) {
        stream.append(id(i), fields, StreamValue.DEFAULT_NODE_ENTRIES);
      }
      assertThat(stream.entries().bytes())
          .isEqualTo(key.storage().blocks.allocatedBytes() - before)
          .isLessThan(100_000 * 13);

      long dropped = stream.entries().trimToBytes(100_000);
      assertThat(stream.entries().bytes()).isBetween(95_000L, 100_000L);
      assertThat(number(stream.firstId())).isEqualTo(dropped + 1);
    }
  }

  private void append(StreamValue stream, Random random, int longestValue, int nodeEntries) {
    Fields fields = new Fields();
    List<String> texts = new ArrayList<>();
    for (int i = random.nextInt(8) / 3; i >= 0; i--) {
      texts.add("field" + i);
      texts.add("v".repeat(random.nextInt(longestValue)));
      fields.add(Slice.of("field" + i), Slice.of(texts.getLast()));
    }
    last += 1 + random.nextInt(random.nextInt(50) == 0 ? 2000 : 3);
    stream.append(id(last), fields, nodeEntries);
    entries.put(last, texts);
  }

  private void remove(StreamValue stream, Random random) {
    long number = random.nextLong(last + 1);
    int choice = random.nextInt(300);
    int had = entries.size();
    if (choice == 0) {
      entries.headMap(number).clear();
      assertThat(stream.entries().trimBefore(id(number), false, 0)).isEqualTo(had - entries.size());
    } else if (choice == 1) {
      boolean wholeNodes = random.nextBoolean();
      long removed = stream.entries().trimToLength(had / 2, wholeNodes, Long.MAX_VALUE);
      assertThat(had - removed).isBetween(had / 2L, had / 2L + (wholeNodes ? 99 : 0));
      for (long i = 0; i < removed; i++) {
        entries.pollFirstEntry();
      }
    } else {
      long victim = choice < 150 && !entries.isEmpty() ? nearestEntry(number) : number;
      assertThat(stream.delete(id(victim))).isEqualTo(entries.remove(victim) != null);
    }
  }

  private long nearestEntry(long number) {
    return entries.ceilingKey(Math.min(number, entries.lastKey()));
  }

  private void changeGroup(StreamValue stream, Random random) {
    String name = "group" + random.nextInt(3);
    Group group = stream.group(Slice.of(name));
    assertThat(group != null).isEqualTo(groups.containsKey(name));
    group = group != null ? group : stream.addGroup(Slice.of(name), id(0), Group.UNKNOWN);
    TreeMap<Long, Delivery> pending = groups.computeIfAbsent(name, unused -> new TreeMap<>());
    String consumerName = "consumer" + random.nextInt(5);
    int consumer = group.consumers().find(Slice.of(consumerName));
    consumer = consumer != 0 ? consumer : group.consumers().add(Slice.of(consumerName), 0);
    long number = random.nextInt(400);
    int choice = random.nextInt(600);
    if (choice == 0) {
      stream.removeGroup(group);
      groups.remove(name);
    } else if (choice < 6) {
      int had = pending.size();
      pending.values().removeIf(delivery -> delivery.consumer.equals(consumerName));
      assertThat(group.removeConsumer(consumer)).isEqualTo(had - pending.size());
    } else if (choice < 450) {
      group.pending().deliver(id(number), consumer, choice, 1);
      pending.put(number, new Delivery(consumerName, choice));
    } else if (pending.remove(number) != null) {
      assertThat(group.pending().find(id(number))).isTrue();
      group.pending().remove();
    }
  }

  private void checkContent(Key key) {
    StreamValue stream = new StreamValue(key.storage()).open(key);
    Map<Long, List<String>> seen = new TreeMap<>();
    Entries cursor = stream.entries();
    for (boolean more = cursor.first(); more; more = cursor.next()) {
      List<String> texts = new ArrayList<>();
      Fields fields = cursor.fields();
      for (int i = fields.count(); i > 0; i--) {
        texts.add(fields.nextName().toString());
        texts.add(fields.nextValue().toString());
      }
      seen.put(number(cursor.id()), texts);
    }
    assertThat(seen).isEqualTo(entries).hasSize((int) stream.length());
    assertThat(number(stream.lastId())).isEqualTo(last);

    Map<String, Map<Long, Delivery>> seenGroups = new TreeMap<>();
    stream.forEachGroup(group -> seenGroups.put(group.name().toString(), deliveries(group)));
    assertThat(seenGroups).isEqualTo(groups);
  }

  private static Map<Long, Delivery> deliveries(Group group) {
    Map<Long, Delivery> seen = new TreeMap<>();
    Pending pending = group.pending();
    for (int consumer : group.consumers().sorted()) {
      for (boolean more = pending.ceiling(id(0), consumer); more; more = pending.next(consumer)) {
        assertThat(pending.owner()).isEqualTo(consumer);
        String name = group.consumers().name(consumer).toString();
        seen.put(number(pending.id()), new Delivery(name, pending.deliveredMillis()));
      }
    }
    assertThat(seen).hasSize((int) pending.size());
    return seen;
  }

  private static StreamId id(long number) {
    return StreamId.of(number / 4, number % 4);
  }

  private static long number(StreamId id) {
    return id.millis() * 4 + id.sequence();
  }
}
