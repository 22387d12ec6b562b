package dev.mayfly.engine.hash;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashModelTest {
  private record Field(String value, long deadlineMillis) {}

  private final TestStore test = new TestStore(2);
  private final HashCursor hash = new HashCursor(test.accessor);
  private final Map<String, Field> model = new HashMap<>();
  private long modelExpired;

  @AfterEach
  void audit() {
    test.close();
  }

  @ParameterizedTest
  @CsvSource({"4, 10, 30", "40, 200, 100", "100, 8, 3000", "2000, 20, 5000", "20, 9000, 300"})
  void agreesWithAMap(int names, int maxValueBytes, int maxLifeMillis) {
    Random random = new Random(names);
    for (int step = 0; step < 12_000; step++) {
      int number = random.nextInt(names);
      String name = number == 0 ? "" : "f".repeat(number % 37 == 19 ? 600 : 1) + number;
      long deadline =
          random.nextInt(4) == 0 ? NO_DEADLINE : test.nowMillis + random.nextInt(maxLifeMillis);
      Key key = test.write("h");
      assertThat(key.exists()).isEqualTo(!model.isEmpty());
      hash.open(key);
      assertThat(hash.find(Slice.of(name)) ? current() : null).isEqualTo(model.get(name));
      switch (random.nextInt(10)) {
        case 0 -> assertThat(hash.remove(Slice.of(name))).isEqualTo(model.remove(name) != null);
        case 1, 2 -> retime(name, deadline);
        case 3 -> advance(random.nextInt(8));
        case 4 -> disturb(random);
        default -> {
          String value = Character.toString('a' + step % 26).repeat(random.nextInt(maxValueBytes));
          assertThat(hash.put(Slice.of(name), Slice.of(value), deadline))
              .isEqualTo(model.put(name, new Field(value, deadline)) == null);
        }
      }
    }
    advance(maxLifeMillis);
    test.settle();
    assertThat(test.accessor.counts().expiredFields).isEqualTo(modelExpired);
    assertHoldsTheModel("h");
  }

  @Test
  void aSmallHashKeepsTheOrderOfArrival() {
    List<String> names = new ArrayList<>();
    hash.open(test.write("h"));
    for (int i = 400; i > 0; i--) {
      names.add("f" + i);
      hash.put(Slice.of("f" + i), Slice.of("v"), NO_DEADLINE);
    }
    List<String> walked = new ArrayList<>();
    for (hash.rewind(); hash.next(); ) {
      walked.add(hash.readName().toString());
    }
    assertThat(walked).isEqualTo(names);
    assertThat(hash.key().encoding()).isEqualTo("listpack");
  }

  @Test
  void roomThatWasExpectedButNotUsedDoesNoHarm() {
    hash.open(test.write("h"));
    for (int i = 0; i < 5; i++) {
      hash.expect(Slice.of("same"), Slice.of("value"), NO_DEADLINE);
    }
    put("same", "value", NO_DEADLINE);
    put("same", "a longer value", test.nowMillis + 5);
    put("other", "x".repeat(200), NO_DEADLINE);
    put("same", "", NO_DEADLINE);
    assertHoldsTheModel("h");
  }

  @Test
  void aLargeHashWhoseFieldsAllDiedGoesInOneStep() {
    fill(20_000, test.nowMillis + 10);
    advance(11);
    assertThat(test.read("h").exists()).isFalse();
    assertThat(test.accessor.counts().expiredFields).isEqualTo(20_000);
    assertThat(test.expiredFields).isEmpty();
    assertThat(hash.key().shard().garbageCount()).isOne();
  }

  @Test
  void readingOneFieldLeavesTheDeadToTheBackground() {
    fill(20_000, test.nowMillis + 10);
    put("lasting", "v", NO_DEADLINE);
    advance(11);
    assertThat(hash.open(test.read("h")).find(Slice.of("f7"))).isFalse();
    assertThat(test.expiredFields).isEmpty();
    test.settle();
    assertThat(test.expiredFields).hasSize(20_000).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({"3", "3000"})
  void deadFieldsAreHiddenButKeptWhileTheStoreRemovesNothing(int size) {
    fill(size, test.nowMillis + 10);
    put("later", "v", test.nowMillis + 20);
    test.store.setRemovesKeys(false);
    advance(11);
    test.settle();
    assertHoldsTheModel("h");
    assertThat(hash.openStored(test.read("h")).size()).isEqualTo(size + 1);
    advance(10);
    assertThat(test.read("h").exists()).isFalse();
    assertThat(test.accessor.counts().expiredFields).isZero();
  }

  @Test
  void theFootprintIsCloseToTheMemoryTaken() {
    fill(50_000, NO_DEADLINE);
    assertThat((double) test.read("h").footprint() / test.store.pool().usedBytes())
        .isBetween(0.8, 1.2);
  }

  private void fill(int size, long deadlineMillis) {
    hash.open(test.write("h"));
    for (int i = 0; i < size; i++) {
      put("f" + i, "v", deadlineMillis);
    }
  }

  private void put(String name, String value, long deadlineMillis) {
    hash.put(Slice.of(name), Slice.of(value), deadlineMillis);
    model.put(name, new Field(value, deadlineMillis));
  }

  private void retime(String name, long deadlineMillis) {
    if (model.containsKey(name)) {
      hash.setDeadline(deadlineMillis);
      model.put(name, new Field(model.get(name).value(), deadlineMillis));
    }
  }

  private void advance(long millis) {
    test.advance(millis);
    int before = model.size();
    model.values().removeIf(f -> f.deadlineMillis != NO_DEADLINE && f.deadlineMillis < now());
    modelExpired += before - model.size();
  }

  private long now() {
    return test.nowMillis;
  }

  private void disturb(Random random) {
    switch (random.nextInt(40)) {
      case 0 -> test.compact();
      case 1 -> {
        test.settle();
        assertThat(test.accessor.counts().expiredFields).isEqualTo(modelExpired);
      }
      case 2 -> assertHoldsTheModel("h");
      case 3 -> {
        if (hash.size() > 0) {
          test.write("copy").copyFrom(hash.key());
          test.write("h").delete();
          test.write("h").moveFrom(test.write("copy"));
        }
      }
      case 4 -> {
        if (model.size() < 100 && hash.size() > 0) {
          hash.key().delete();
          model.clear();
        }
      }
      default -> {}
    }
  }

  private void assertHoldsTheModel(String name) {
    hash.open(test.read(name));
    Map<String, Field> scanned = new HashMap<>();
    long cursor = 0;
    do {
      for (cursor = hash.startScan(cursor, 20); hash.next(); ) {
        assertThat(scanned.put(hash.readName().toString(), current())).isNull();
      }
    } while (cursor != 0);
    assertThat(scanned).isEqualTo(model);
    assertThat(hash.size()).isEqualTo(model.size());
    assertThat(hash.mayHaveDeadlines())
        .isEqualTo(model.values().stream().anyMatch(field -> field.deadlineMillis != NO_DEADLINE));
    for (hash.rewind(); hash.next(); ) {
      assertThat(current()).isEqualTo(scanned.remove(hash.readName().toString()));
    }
    assertThat(scanned).isEmpty();
  }

  private Field current() {
    return new Field(Slice.of(hash.value().toArray()).toString(), hash.deadlineMillis());
  }
}
