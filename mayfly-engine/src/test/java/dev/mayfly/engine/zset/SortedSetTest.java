package dev.mayfly.engine.zset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.memory.MemoryExhaustedException;
import dev.mayfly.engine.string.Strings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortedSetTest {
  private record Scored(String member, double score) {}

  private static final Comparator<Scored> ORDER =
      Comparator.comparingDouble(Scored::score).thenComparing(Scored::member);
  private static final double[] EDGE_SCORES = {
    32_767,
    32_768,
    -32_768,
    -32_769,
    0x1p31,
    -0x1p31,
    0x1p47,
    -0x1p47,
    0x1p47 - 1,
    0x1p53,
    0x1p63,
    -0x1p63,
    1e300,
    Double.MIN_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  private final TestStore store = new TestStore(2);
  private final SortedSet set = new SortedSet();
  private final List<Scored> order = new ArrayList<>();
  private final Map<String, Double> scores = new HashMap<>();
  private final Random random = new Random(4);

  @AfterEach
  void audit() {
    store.close();
  }

  @ParameterizedTest(name = "{0} members padded by up to {1} bytes, with {2} scores")
  @CsvSource({
    "3, 0, 5",
    "100, 0, 50",
    "140, 30, 1000",
    "6, 900, 3",
    "600, 700, 20",
    "3000, 10, 1",
    "5000, 400, 100000",
    "40000, 0, 3000"
  })
  void agreesWithAModelWhileGrowingAndShrinking(int members, int padding, int distinctScores) {
    int steps = Math.max(3000, 2 * members);
    for (int addPercent : new int[] {95, 55, 3}) {
      for (int step = 0; step < steps; step++) {
        int number = random.nextInt(members);
        String member = number == 0 ? "" : "\u00e9".repeat(number * 31 % (padding + 1)) + number;
        change(member, randomScore(distinctScores), addPercent);
        checkSearches(member, randomScore(distinctScores), distinctScores == 1);
        if (step % (steps / 4) == 0) {
          store.compact();
          assertThat(entriesOf("z")).isEqualTo(order);
        }
      }
      assertThat(entriesOf("z")).isEqualTo(order);
      checkScanAndDescent();
    }
  }

  @Test
  void servesAsAQueueInFullLeaves() {
    for (int i = 0; i < 100_000; i++) {
      set.open(store.write("z")).insert(Slice.of("job:" + (1_000_000 + i)), i);
    }
    assertThat(store.read("z").footprint() / 100_000).isBetween(11L, 11L + 22);
    for (int i = 0; i < 99_999; i++) {
      set.open(store.write("z")).seek(0);
      assertEquals(i, set.score());
      set.removeRange(0, 1);
    }
    assertThat(store.read("z").footprint()).isLessThan(10_000);
  }

  @Test
  void halfFullLeavesWasteLittle() {
    set.open(store.write("z"));
    for (int i = 0; i < 100_000; i++) {
      set.insert(Slice.of("member:" + (1_000_000 + i)), -i - 0.5);
    }
    assertThat(store.read("z").footprint() / 100_000).isBetween(14L + 8, 14L + 8 + 26);
  }

  @Test
  void aLargeSetIsFreedInSteps() {
    set.open(store.write("z"));
    for (int i = 0; i < 50_000; i++) {
      set.insert(Slice.of("m" + i), random.nextDouble());
    }
    set.removeRange(0, 50_000);
    assertThat(store.read("z").exists()).isFalse();
    assertThat(store.read("z").shard().garbageCount()).isOne();
  }

  @Test
  void keepsItsDeadlineThroughEveryChangeOfForm() {
    set.open(store.write("z")).insert(Slice.of("first"), 1);
    store.write("z").setDeadline(store.nowMillis + 5);
    set.open(store.write("z")).put(Slice.of("first"), 0.5);
    assertThat(store.read("z").encoding()).isEqualTo("listpack");
    set.insert(Slice.of("x".repeat(100_000)), 2);
    assertThat(store.read("z").encoding()).isEqualTo("skiplist");
    assertThat(store.read("z").deadlineMillis()).isEqualTo(store.nowMillis + 5);
  }

  @ParameterizedTest
  @CsvSource({"5", "2000"})
  void isCopiedWithinAndAcrossShards(int size) {
    set.open(store.write("z"));
    for (int i = 0; i < size; i++) {
      set.put(Slice.of("m" + i), i);
      putInModel("m" + i, i);
    }
    for (String copy : List.of("a", "b", "c", "d")) {
      store.write(copy).copyFrom(store.read("z"));
      assertThat(entriesOf(copy)).isEqualTo(order);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "5, 5, 0, false",
    "128, 200, 0, false",
    "129, 200, 0, true",
    "200, 70, 0, false",
    "3000, 1100, 0, false",
    "3000, 1100, 0, true",
    "3, 3, 600, false",
    "300, 300, 500, true",
    "4, 4, 200000, false"
  })
  void aResultCanBeSearchedOnceItHasMoved(int size, int batchSize, int padding, boolean rising) {
    set.open(store.write("result"));
    Batch batch = new Batch();
    for (int i = 0; i < size; i++) {
      String member = "m".repeat(padding) + i;
      double score = rising ? Math.floorDiv(i, 3) : randomScore(size);
      if (batch.size() == batchSize || !batch.hasRoomFor(Slice.of(member))) {
        set.insertAll(batch);
      }
      batch.add(Slice.of(member), score);
      putInModel(member, score);
    }
    set.insertAll(batch);
    set.moveTo(store.write("z"));
    assertThat(store.read("result").exists()).isFalse();
    assertThat(store.read("z").footprint()).isLessThan((100 + 4L * padding) * size + 16_000);
    assertThat(entriesOf("z")).isEqualTo(order);
    for (int i = 0; i < size; i++) {
      change("m".repeat(padding) + random.nextInt(2 * size), randomScore(size), 80);
    }
    set.open(store.read("z"));
    order.forEach(entry -> checkSearches(entry.member(), entry.score(), false));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noMemoryForALongMemberLeavesTheSetSound(boolean inBatches) {
    try (TestStore starved = TestStore.starved()) {
      Strings.pad(starved.write("ballast"), 60 << 20);
      set.open(starved.write("z"));
      Batch batch = new Batch();
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 1000; i++) {
                  Slice member = Slice.of("m".repeat(4000 * 3) + i);
                  if (!inBatches) {
                    set.put(member, i);
                    continue;
                  }
                  if (!batch.hasRoomFor(member)) {
                    set.insertAll(batch);
                  }
                  batch.add(member, i);
                }
              })
          .isInstanceOf(MemoryExhaustedException.class);
      starved.write("z").delete();
      starved.settle();
      assertThat(Strings.length(starved.read("ballast"))).isEqualTo(60 << 20);
    }
  }

  private double randomScore(int distinct) {
    if (distinct > 1 && random.nextInt(20) == 0) {
      return EDGE_SCORES[random.nextInt(EDGE_SCORES.length)];
    }
    return (random.nextInt(distinct) - distinct / 2) / 2.0;
  }

  private void change(String member, double score, int addPercent) {
    set.open(store.write("z"));
    if (random.nextInt(100) < addPercent) {
      assertEquals(!scores.containsKey(member), set.put(Slice.of(member), score));
      putInModel(member, score);
    } else if (random.nextInt(200) > 0 || order.isEmpty()) {
      assertEquals(scores.containsKey(member), set.remove(Slice.of(member)));
      removeFromModel(member);
    } else {
      int rank = random.nextInt(order.size());
      List<Scored> range = order.subList(rank, Math.min(order.size(), rank + 1 + rank % 150));
      set.removeRange(rank, range.size());
      range.forEach(entry -> scores.remove(entry.member()));
      range.clear();
    }
    assertEquals(order.size(), set.size());
    assertEquals(!order.isEmpty(), store.read("z").exists());
  }

  private void checkSearches(String member, double score, boolean byMember) {
    assertEquals(scores.containsKey(member), set.find(Slice.of(member)));
    if (scores.containsKey(member)) {
      assertEquals(new Scored(member, set.score()), order.get(set.rank()));
    }
    assertEquals(placeOf("", score), set.countBelow(score, false));
    assertEquals(placeOf("\u0100", score), set.countBelow(score, true));
    if (byMember) {
      assertEquals(placeOf(member, score), set.countBelow(Slice.of(member), false));
      assertEquals(placeOf(member + "\0", score), set.countBelow(Slice.of(member), true));
    }
  }

  private void checkScanAndDescent() {
    List<Scored> seen = new ArrayList<>();
    for (long position = 0; position < Walker.END; ) {
      position = set.startScan(position, 20);
      while (set.nextScanned()) {
        seen.add(scored(set.member(), set.score()));
      }
    }
    seen.sort(ORDER);
    assertThat(seen).isEqualTo(order);
    if (!order.isEmpty()) {
      set.seek(order.size() - 1);
    }
    for (Scored expected : order.reversed()) {
      assertEquals(expected, scored(set.member(), set.score()));
      set.step(-1);
    }
  }

  private List<Scored> entriesOf(String name) {
    List<Scored> entries = new ArrayList<>();
    set.open(store.read(name)).forEach((member, score) -> entries.add(scored(member, score)));
    return entries;
  }

  private void putInModel(String member, double score) {
    removeFromModel(member);
    scores.put(member, score);
    order.add(placeOf(member, score), new Scored(member, score));
  }

  private void removeFromModel(String member) {
    Double score = scores.remove(member);
    if (score != null) {
      order.remove(placeOf(member, score));
    }
  }

  private int placeOf(String member, double score) {
    int found = Collections.binarySearch(order, new Scored(member, score), ORDER);
    return found >= 0 ? found : -found - 1;
  }

  private static Scored scored(Bytes member, double score) {
    return new Scored(Slice.of(member.toArray()).toString(), score);
  }
}
