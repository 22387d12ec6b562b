package dev.mayfly.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.string.Strings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LodgersTest {
  private static final int HUGE = 1 << 20;

  @AutoClose private final TestStore test = new TestStore(8);

  @Test
  void aHugeValueIsRenamedInPlaceAndItsShardsAreLockedTogetherUntilItGoes() {
    set(nameIn(5), HUGE);
    long peakBytes = test.store.pool().peakBytes();

    test.write(nameIn(2)).moveFrom(test.write(nameIn(5)));

    assertThat(test.store.pool().peakBytes()).isLessThan(peakBytes + HUGE / 4);
    assertThat(test.read(nameIn(2)).bytes().length()).isEqualTo(HUGE);
    assertThat(List.of(lockedWith(2), lockedWith(5), lockedWith(0)))
        .containsExactly(0b100100L, 0b100100L, 1L);

    test.write(nameIn(2)).setDeadline(test.nowMillis);
    test.advance(1);
    test.settle();

    assertThat(test.expired).containsExactly(nameIn(2));
    assertThat(lockedWith(2)).isEqualTo(0b100L);
  }

  @Test
  void aValueIsCopiedRatherThanTieMoreThanFourShards() {
    for (int home = 1; home < 8; home++) {
      set(nameIn(0), HUGE);
      test.write(nameIn(home)).moveFrom(test.write(nameIn(0)));
    }

    assertThat(lockedWith(0)).isEqualTo(0b1111L);
    assertThat(test.read(nameIn(7)).bytes().length()).isEqualTo(HUGE);
  }

  @Test
  void keysAgreeWithAModelAndScansMeetEachOnceWhileValuesAreRenamedOverThem() {
    Random random = new Random(1);
    Map<String, Integer> lengths = new HashMap<>();
    for (int i = 0; i < 200; i++) {
      lengths.put("key" + i, 1);
      set("key" + i, 1);
    }
    for (int scan = 0; scan < 10; scan++) {
      List<String> met = new ArrayList<>();
      long cursor = 0;
      do {
        String name = "key" + random.nextInt(8);
        String draft = "draft" + random.nextInt(99);
        lengths.put(name, random.nextBoolean() ? HUGE + scan : 5000 + scan);
        set(draft, lengths.get(name));
        test.write(name).delete();
        test.write(name).moveFrom(test.write(draft));
        cursor = test.databases.scan(0, cursor, 20, key -> met.add(key.name().toString()));
      } while (cursor != 0);
      test.settle();

      assertThat(met).containsExactlyInAnyOrderElementsOf(lengths.keySet());
      lengths.forEach(
          (name, length) -> assertThat(test.read(name).bytes().length()).isEqualTo(length));
    }
  }

  @Test
  void aLodgerFollowsItsDatabaseAndIsScannedWhenItsHomeIsEmpty() {
    set(nameIn(5), HUGE);
    test.write(nameIn(2)).moveFrom(test.write(nameIn(5)));
    Key moved = test.open(1, nameIn(2), Intent.WRITE);
    moved.moveFrom(test.write(nameIn(2)));
    test.databases.swap(1, 3);
    test.settle();
    List<String> met = new ArrayList<>();

    assertThat(test.databases.scan(3, 0, 10, key -> met.add(key.name().toString()))).isZero();
    assertThat(met).containsExactly(nameIn(2));
    assertThat(test.open(3, nameIn(2), Intent.READ).shard().number()).isEqualTo(5);
    assertThat(test.read(nameIn(2)).exists()).isFalse();
  }

  private void set(String name, int length) {
    Strings.set(test.write(name), Slice.of(new byte[length]), Key.NO_DEADLINE);
  }

  private long lockedWith(int shard) {
    test.accessor.unlock();
    test.accessor.lock(1L << shard, test.nowMillis);
    long locked = test.accessor.lockedShards();
    test.advance(0);
    return locked;
  }

  private String nameIn(int shard) {
    return Stream.iterate(0, i -> i + 1)
        .map(i -> "name" + i)
        .filter(name -> test.store.shardOf(Slice.of(name)).number() == shard)
        .findFirst()
        .orElseThrow();
  }
}
