package dev.mayfly.engine.list;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListModelTest {
  private final List<String> model = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({"1, 8, 20", "2, 8, 3000", "3, 200, 40", "4, 200, 600", "5, 1100, 100", "6, 9000, 30"})
  void behavesLikeAnArrayList(long seed, int longestElement, int largestSize) {
    Random random = new Random(seed);
    List<String> elements =
        random.ints(12, 0, longestElement).mapToObj(n -> "x".repeat(n) + n % 7).toList();
    try (TestStore store = new TestStore(2)) {
      ListValue list = new ListValue(store.write("list"));
      boolean growing = true;
      for (int step = 0; step < 12_000; step++) {
        growing = model.isEmpty() || (growing && model.size() < largestSize);
        String element = elements.get(random.nextInt(elements.size()));
        change(list.open(store.write("list")), random, element, growing);
        assertThat(list.size()).isEqualTo(model.size());
        assertThat(list.key().exists()).isEqualTo(!model.isEmpty());
        if (!model.isEmpty()) {
          int index = random.nextInt(model.size());
          assertThat(list.seek(index).matches(Slice.of(model.get(index)))).isTrue();
        }
        if (step % 200 == 0 && !model.isEmpty()) {
          store.compact();
          store.write("copy").copyFrom(store.read("list"));
          checkContent(store.read("list"));
          checkContent(store.read("copy"));
        }
      }
    }
  }

  @Test
  void aLongListIsDenseAndIsFreedInSteps() {
    try (TestStore store = new TestStore(1)) {
      ListValue list = new ListValue(store.write("list"));
      long before = list.key().storage().blocks.allocatedBytes();
      Slice element = Slice.of(new byte[64]);
      for (int i = 0; i < 100_000; i++) {
        list.push(End.LEFT, element);
      }
      long taken = list.key().storage().blocks.allocatedBytes() - before;
      assertThat(taken).isLessThan(100_000 * 68);
      assertThat(list.key().footprint()).isBetween(taken * 99 / 100, taken);

      list.key().delete();
      assertThat(list.key().shard().garbageCount()).isOne();
    }
  }

  @Test
  void aDrainedListIsPackedAgainAndKeepsItsDeadline() {
    try (TestStore store = new TestStore(1)) {
      ListValue list = new ListValue(store.write("list"));
      list.push(End.RIGHT, Slice.of("first"));
      list.key().setDeadline(store.nowMillis + 5);
      for (int i = 0; i < 1000; i++) {
        list.push(End.RIGHT, Slice.of("element"));
      }
      assertThat(list.key().encoding()).isEqualTo("quicklist");
      list.drop(End.RIGHT, 1000);
      assertThat(list.key().encoding()).isEqualTo("listpack");
      assertThat(list.key().deadlineMillis()).isEqualTo(store.nowMillis + 5);
    }
  }

  private void change(ListValue list, Random random, String element, boolean growing) {
    End side = random.nextBoolean() ? End.LEFT : End.RIGHT;
    List<String> fromSide = side == End.LEFT ? model : model.reversed();
    int choice = model.isEmpty() ? 0 : random.nextInt(20) + (growing ? 0 : 10);
    if (choice < 11) {
      list.push(side, Slice.of(element));
      fromSide.addFirst(element);
    } else if (choice < 15) {
      int index = random.nextInt(model.size() + 1);
      list.insert(index, Slice.of(element));
      model.add(index, element);
    } else if (choice < 18) {
      int index = random.nextInt(model.size());
      list.set(index, Slice.of(element));
      model.set(index, element);
    } else if (choice % 2 == 0) {
      int count = Math.min(model.size(), random.nextInt(growing ? 3 : 2 + model.size() / 8));
      list.drop(side, count);
      fromSide.subList(0, count).clear();
    } else {
      int limit = growing || random.nextInt(9) > 0 ? 1 + random.nextInt(3) : Integer.MAX_VALUE;
      int removed = 0;
      while (removed < limit && fromSide.remove(element)) {
        removed++;
      }
      assertThat(list.removeEqual(Slice.of(element), limit, side)).isEqualTo(removed);
    }
  }

  private void checkContent(Key key) {
    ListValue list = new ListValue(key);
    List<String> seen = new ArrayList<>();
    list.forEach(element -> seen.add(new Slice().load(element).toString()));
    assertThat(seen).isEqualTo(model);

    seen.clear();
    list.seek(End.RIGHT);
    do {
      seen.add(new Slice().load(list.element()).toString());
    } while (list.stepFrom(End.RIGHT));
    assertThat(seen.reversed()).isEqualTo(model);
  }
}
