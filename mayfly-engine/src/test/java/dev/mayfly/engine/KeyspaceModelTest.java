package dev.mayfly.engine;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.SystemMemory;
import dev.mayfly.engine.string.Strings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyspaceModelTest {
  private record Stored(Slice value, long deadlineMillis) {}

  private final Map<String, Stored> model = new HashMap<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void agreesWithAMap(int seed) {
    Random random = new Random(seed);
    try (TestStore test =
        new TestStore(seed == 1 ? 1 : 4, seed == 3 ? SystemMemory.arena() : SystemMemory.open())) {
      for (int step = 0; step < 40_000; step++) {
        step(test, random, step / 10_000 % 2 == 0);
        if (step % 500 == 0) {
          test.advance(random.nextInt(200));
          model.values().removeIf(stored -> test.accessor.isPast(stored.deadlineMillis));
        }
        if (step % 2000 == 1) {
          test.settle();
          test.compact();
          assertThat(test.databases.size(0)).isEqualTo(model.size());
          new Audit(test.accessor).checkInvariants();
        }
      }
      Map<String, Stored> found = new HashMap<>();
      test.databases.forEach(0, key -> found.put(key.name().toString(), stored(key)));
      assertThat(found.equals(model)).isTrue();
    }
  }

  @Test
  void scanMeetsEveryLastingKeyOnceWhileTheTableGrowsAndShrinks() {
    try (TestStore test = new TestStore(2)) {
      Set<String> lasting = new HashSet<>();
      for (int i = 0; i < 2000; i++) {
        lasting.add("lasting" + i);
        Strings.set(test.write("lasting" + i), Slice.of("v"), NO_DEADLINE);
      }
      List<String> met = new ArrayList<>();
      long cursor = 0;
      int calls = 0;
      do {
        cursor = test.databases.scan(0, cursor, 100, key -> met.add(key.name().toString()));
        assertThat(cursor).isLessThan(1L << 53);
        if (calls++ % 10 == 0) {
          toggleMany(test, 15_000);
        }
      } while (cursor != 0);
      assertThat(met).doesNotHaveDuplicates();
      assertThat(new HashSet<>(met).containsAll(lasting)).isTrue();
    }
  }

  @Test
  void memoryFollowsAChangeOfValueSizesAndReturnsToTheSystem() {
    try (TestStore test = new TestStore(2)) {
      for (int i = 0; i < 60_000; i++) {
        Strings.set(test.write("k" + i), Slice.of(new byte[i % 50 == 0 ? 5000 : 400]), NO_DEADLINE);
      }
      long full = test.store.pool().residentBytes();
      for (int i = 0; i < 60_000; i++) {
        if (i % 25 != 0) {
          test.write("k" + i).delete();
        }
      }
      test.settle();
      assertThat(test.store.pool().usedBytes()).isLessThan(1200 * (5400 + 500) * 11 / 10);
      assertThat(test.store.pool().residentBytes()).isLessThan(full / 2);
      assertThat(test.read("k50").bytes().toArray()).isEqualTo(new byte[5000]);
    }
  }

  @Test
  void aSmallKeyCostsUnderThirtyBytes() {
    try (TestStore test = new TestStore(4)) {
      int keys = 200_000;
      for (int i = 0; i < keys; i++) {
        Strings.set(
            test.write("key:" + (100_000_000_000L + i)),
            Slice.of(new byte[32]),
            test.nowMillis + 1000);
      }
      assertThat(test.store.pool().usedBytes() / keys - 48).isLessThan(30);
    }
  }

  @Test
  void aSnapshotHearsOfEachKeyOnceBeforeItChanges() {
    try (TestStore test = new TestStore(1)) {
      Strings.set(test.write("written"), Slice.of("v"), NO_DEADLINE);
      Strings.set(test.write("read"), Slice.of("v"), NO_DEADLINE);
      Strings.set(test.write("expiring"), Slice.of("v"), test.nowMillis);
      test.store.shard(0).flipParity();
      for (String name : List.of("written", "written", "new", "new")) {
        Strings.set(test.write(name), Slice.of("longer than it was before"), NO_DEADLINE);
      }
      test.read("read");
      test.advance(1);
      test.settle();
      assertThat(test.saved).containsExactly("written", "expiring");
    }
  }

  @Test
  void flushingOneDatabaseLeavesTheOthers() {
    try (TestStore test = new TestStore(2)) {
      for (int i = 0; i < 3000; i++) {
        Strings.set(
            test.open(i % 2, "k" + i, Intent.WRITE),
            Slice.of(new byte[i % 100 == 0 ? 9000 : 9]),
            NO_DEADLINE);
      }
      test.databases.flush(0);
      test.databases.swap(1, 2);
      test.settle();
      assertThat(test.databases.size(0) + test.databases.size(1)).isZero();
      assertThat(test.databases.size(2)).isEqualTo(1500);
      assertThat(test.open(2, "k7", Intent.READ).exists()).isTrue();
    }
  }

  private static void toggleMany(TestStore test, int count) {
    for (int i = 0; i < count; i++) {
      Key key = test.write("passing" + i);
      if (key.exists()) {
        key.delete();
      } else {
        Strings.set(key, Slice.of("v"), NO_DEADLINE);
      }
    }
  }

  private void step(TestStore test, Random random, boolean growing) {
    String name = name(random);
    Key key = test.write(name);
    Stored had = model.get(name);
    assertThat(key.exists() ? stored(key) : null).isEqualTo(had);
    long deadline = deadline(test, random);
    int choice = random.nextInt(10);
    if (had == null ? growing : choice < 2) {
      Slice value = value(random);
      Strings.set(key, value, deadline);
      model.put(name, new Stored(value, deadline));
    } else if (had == null) {
      assertThat(key.deadlineMillis()).isEqualTo(NO_DEADLINE);
    } else if (choice < 4) {
      key.setDeadline(deadline);
      model.put(name, new Stored(had.value, deadline));
    } else if (choice < 5) {
      Slice patch = value(random);
      int offset = random.nextInt(had.value.length() + 50);
      Strings.setRange(key, offset, patch);
      byte[] after =
          Arrays.copyOf(had.value.array(), Math.max(had.value.length(), offset + patch.length()));
      patch.read(0, after, offset, patch.length());
      model.put(name, new Stored(Slice.of(after), had.deadlineMillis));
    } else if (choice < 6) {
      String target = name(random);
      if (!target.equals(name)) {
        test.write(target).moveFrom(key);
        model.put(target, model.remove(name));
      }
    } else if (!growing) {
      key.delete();
      model.remove(name);
    }
  }

  private static Stored stored(Key key) {
    return new Stored(Slice.of(key.bytes().toArray()), key.deadlineMillis());
  }

  private static String name(Random random) {
    int number = random.nextInt(6000);
    return number == 0 ? "" : number + "x".repeat(number % 100 == 0 ? 400 + number : number % 30);
  }

  private static Slice value(Random random) {
    byte[] bytes = new byte[random.nextInt(random.nextInt(20) == 0 ? 10_000 : 80)];
    random.nextBytes(bytes);
    return Slice.of(bytes);
  }

  private static long deadline(TestStore test, Random random) {
    return switch (random.nextInt(8)) {
      case 0, 1, 2 -> NO_DEADLINE;
      case 3 -> Long.MAX_VALUE - random.nextInt(2);
      case 4 -> test.nowMillis + random.nextInt(300);
      default -> test.nowMillis + random.nextInt(10_000);
    };
  }
}
