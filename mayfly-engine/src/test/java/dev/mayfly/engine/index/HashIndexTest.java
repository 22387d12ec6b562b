package dev.mayfly.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.memory.PagePool;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.memory.SystemMemory;
import dev.mayfly.engine.memory.Toucher;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reference n stands for the key "n", and its due time is in a map. */
class HashIndexTest implements Resolver {
  @AutoClose private final PagePool pool = new PagePool(SystemMemory.open());
  private final Blocks blocks = new Blocks(pool);
  private final HashIndex index = new HashIndex(blocks, new Ropes(blocks));
  private final int table = index.create();
  private final Map<Integer, Long> model = new HashMap<>();
  private int dueTimesRead;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void findsAndReapsWhatAMapHolds(int seed) {
    Random random = new Random(seed);
    for (long now = 0; now < 40; now++) {
      for (int step = 0; step < (now < 20 ? 4000 : 100); step++) {
        int ref = 1 + random.nextInt(30_000);
        long due = random.nextInt(20) == 0 ? HashIndex.NEVER : now + random.nextInt(15);
        long slot = index.find(table, key(ref), this);
        assertThat(slot != 0).isEqualTo(model.containsKey(ref));
        if (slot == 0) {
          insert(ref, due);
        } else if (random.nextBoolean()) {
          remove(ref, slot);
        } else {
          model.put(ref, due);
          index.lowerDue(table, slot, hashOf(ref), due);
        }
      }
      long time = now;
      Set<Integer> due =
          model.keySet().stream().filter(ref -> model.get(ref) < time).collect(Collectors.toSet());
      assertThat(reap(now).equals(due)).isTrue();
      assertThat(index.size(table)).isEqualTo(model.size());
    }
  }

  @Test
  void theCostOfReapingFollowsTheKeysThatDie() {
    for (int ref = 1; ref <= 100_000; ref++) {
      insert(ref, ref <= 100 ? 5 : 1_000_000);
    }
    dueTimesRead = 0;
    assertThat(reap(10)).hasSize(100);
    assertThat(dueTimesRead).isLessThanOrEqualTo(100 * Segments.SLOTS);
  }

  @Test
  void anEmptiedTableShrinksToNothing() {
    for (int ref = 1; ref <= 50_000; ref++) {
      insert(ref, 1);
    }
    assertThat(index.footprint(table) / 50_000).isLessThanOrEqualTo(10);
    reap(2);
    assertThat(index.footprint(table)).isLessThan(6000);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30, 500, 5000})
  void aScanMeetsEachEntryOnceWhileItRemovesSomeAndOthersArrive(int wanted) {
    for (int size : new int[] {9, 30, 70, 600, 5000}) {
      for (int ref = 1; ref <= size; ref++) {
        if (!model.containsKey(ref)) {
          insert(ref, HashIndex.NEVER);
        }
      }
      Set<Integer> unmet = new HashSet<>(model.keySet());
      Set<Integer> met = new HashSet<>();
      for (long cursor = 0; cursor < Walker.END; ) {
        cursor =
            new Walker(index)
                .scan(
                    table,
                    cursor,
                    wanted,
                    this,
                    ref -> {
                      assertThat(met.add(ref)).isTrue();
                      unmet.remove(ref);
                      if (ref % 3 == 0) {
                        remove(ref, index.slotOf(table, hashOf(ref), ref));
                      }
                    });
        int arrival = 10 * size + met.size();
        if (!met.contains(arrival) && !model.containsKey(arrival)) {
          insert(arrival, HashIndex.NEVER);
        }
      }
      assertThat(unmet).isEmpty();
    }
  }

  @Test
  void randomSlotsAreUniform() {
    for (int ref = 1; ref <= 2000; ref++) {
      insert(ref, HashIndex.NEVER);
    }
    int[] draws = new int[2000];
    Random random = new Random(1);
    for (int i = 0; i < 400_000; i++) {
      draws[index.ref(new Walker(index).randomSlot(table, random)) - 1]++;
    }
    for (int count : draws) {
      assertThat(count).isBetween(110, 290);
    }
  }

  private Set<Integer> reap(long now) {
    Set<Integer> reaped = new HashSet<>();
    Reaper reaper = new Reaper(index);
    while (index.earliestDue(table) < now) {
      reaper.reap(
          table,
          now,
          this,
          (ref, slot) -> {
            reaped.add(ref);
            remove(ref, slot);
          });
    }
    return reaped;
  }

  private void insert(int ref, long due) {
    model.put(ref, due);
    index.insert(table, hashOf(ref), ref, due, this);
  }

  private void remove(int ref, long slot) {
    index.remove(table, slot, hashOf(ref), this);
    model.remove(ref);
  }

  private static Slice key(int ref) {
    return new Slice().load(ref);
  }

  @Override
  public boolean matches(int ref, Slice key) {
    return key(ref).equals(key);
  }

  @Override
  public long hashOf(int ref) {
    return key(ref).hash();
  }

  @Override
  public long dueOf(int ref) {
    dueTimesRead++;
    return model.get(ref);
  }

  @Override
  public void prefetch(int ref, Toucher toucher) {}
}
