package dev.mayfly.engine.evict;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.TestStore;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EvictionTest {
  private static final int LIMIT = 2 << 20;

  @AutoClose private final TestStore test = new TestStore(4);

  @ParameterizedTest
  @EnumSource(EvictionPolicy.class)
  void keepsToTheLimitAndLosesOnlyWhatThePolicyAllows(EvictionPolicy policy) {
    limit(policy);
    Random random = new Random(1);
    Set<String> model = new HashSet<>();
    for (int i = 0; i < 20_000; i++) {
      boolean lasting = i % 40 == 0;
      String name = (lasting ? "lasting" : "timed") + i;
      int bytes = random.nextInt(i < 10_000 ? 100 : i < 15_000 ? 6000 : 600);
      if (test.admit(
          name, lasting ? 50 : bytes, lasting ? NO_DEADLINE : test.nowMillis + 1000 + i)) {
        model.add(name);
      } else {
        assertThat(policy).isEqualTo(EvictionPolicy.NOEVICTION);
      }
      assertThat(test.store.pool().usedBytes()).isLessThanOrEqualTo(LIMIT);
    }
    assertThat(test.evicted.isEmpty()).isEqualTo(policy == EvictionPolicy.NOEVICTION);
    assertThat(
            policy.volatileOnly()
                && test.evicted.stream().anyMatch(name -> name.startsWith("lasting")))
        .isFalse();
    test.evicted.forEach(model::remove);
    Set<String> left = new HashSet<>();
    test.databases.forEach(0, key -> left.add(key.name().toString()));
    assertThat(left.equals(model)).isTrue();
  }

  @Test
  void lruMissesAboutAsOftenAsAPerfectOne() {
    limit(EvictionPolicy.ALLKEYS_LRU);
    int[] trace =
        new Random(1).doubles(150_000).mapToInt(draw -> (int) Math.pow(100_000, draw)).toArray();
    int misses = 0;
    for (int id : trace) {
      misses += !test.read("k" + id).exists() && test.admit("k" + id, 200, NO_DEADLINE) ? 1 : 0;
    }
    Map<Integer, Boolean> perfect = new LinkedHashMap<>(16, 0.75f, true);
    int perfectMisses = 0;
    for (int id : trace) {
      perfectMisses += perfect.put(id, true) == null ? 1 : 0;
      if (perfect.size() > test.store.keys()) {
        perfect.remove(perfect.keySet().iterator().next());
      }
    }
    assertThat(misses).isLessThan(perfectMisses * 105 / 100);
  }

  @Test
  void lfuKeepsPopularKeysThroughAScan() {
    limit(EvictionPolicy.ALLKEYS_LFU);
    fill("popular", 1000, NO_DEADLINE);
    IntStream.range(0, 20_000).forEach(i -> test.read("popular" + i % 1000));
    fill("scan", 40_000, NO_DEADLINE);
    assertThat(test.evicted)
        .isNotEmpty()
        .filteredOn(name -> name.startsWith("popular"))
        .hasSizeLessThan(20);
  }

  @Test
  void volatileTtlLosesTheNearestDeadlinesFirst() {
    limit(EvictionPolicy.VOLATILE_TTL);
    fill("far", 3000, test.nowMillis + 1_000_000);
    fill("near", 20_000, test.nowMillis + 1000);
    assertThat(test.evicted)
        .isNotEmpty()
        .filteredOn(name -> name.startsWith("far"))
        .hasSizeLessThan(60);
  }

  @Test
  void aVolatilePolicyFindsTheLastTimedKeyAndThenRefuses() {
    limit(EvictionPolicy.VOLATILE_LRU);
    fill("timed", 2000, test.nowMillis + 1000);
    fill("lasting", 20_000, NO_DEADLINE);
    assertThat(test.evicted).hasSize(2000);
    assertThat(test.admit("one more", 200, NO_DEADLINE)).isFalse();
  }

  @Test
  void deadKeysGoBeforeLivingOnes() {
    limit(EvictionPolicy.ALLKEYS_RANDOM);
    fill("dying", 7000, test.nowMillis);
    test.advance(1);
    fill("living", 7000, NO_DEADLINE);
    assertThat(test.expired).isNotEmpty();
    assertThat(test.evicted).isEmpty();
  }

  @Test
  void anOversizedWriteEvictsNothing() {
    limit(EvictionPolicy.ALLKEYS_LRU);
    fill("k", 1000, NO_DEADLINE);
    assertThat(test.admit("huge", LIMIT, NO_DEADLINE)).isFalse();
    assertThat(test.evicted).isEmpty();
    assertThat(test.admit("large", LIMIT * 3 / 4, NO_DEADLINE)).isTrue();
  }

  @Test
  void aWriteThatNeedsMoreThanAVolatilePolicyCanFreeEvictsNothing() {
    limit(EvictionPolicy.VOLATILE_LRU);
    fill("lasting", 5000, NO_DEADLINE);
    fill("timed", 2000, test.nowMillis + 1000);
    assertThat(test.admit("large", LIMIT * 2 / 3, NO_DEADLINE)).isFalse();
    assertThat(test.evicted).isEmpty();
  }

  @Test
  void smallWritesDoNotTakeTheRoomThatALargeOneIsGathering() {
    limit(EvictionPolicy.ALLKEYS_LRU);
    fill("k", 6000, NO_DEADLINE);
    assertThat(test.evictor.hasRoom(100)).isTrue();
    test.store.eviction().claim(LIMIT / 2, true);
    assertThat(test.evictor.hasRoom(100)).isFalse();
    test.store.eviction().claim(LIMIT / 2, false);
    assertThat(test.evictor.hasRoom(100)).isTrue();
  }

  @Test
  void aLoweredLimitIsReachedInTheBackgroundWhileWritesGoOn() {
    test.store.eviction().setPolicy(EvictionPolicy.ALLKEYS_LRU);
    fill("k", 40_000, NO_DEADLINE);
    limit(EvictionPolicy.ALLKEYS_LRU);
    assertThat(test.admit("meanwhile", 200, NO_DEADLINE)).isTrue();
    assertThat(test.evicted).hasSizeLessThan(2000);
    test.settle();
    assertThat(test.store.pool().usedBytes()).isBetween(LIMIT * 9L / 10, (long) LIMIT);
  }

  @Test
  void aLimitThatHoldsNothingEmptiesTheStore() {
    limit(EvictionPolicy.ALLKEYS_LRU);
    fill("k", 3, NO_DEADLINE);
    test.store.eviction().setLimitBytes(1);
    test.settle();
    assertThat(test.evicted).hasSize(3);
  }

  @Test
  void aSystemWithoutMemoryRefusesTheWrite() {
    try (TestStore starved = TestStore.starved()) {
      assertThat(starved.admit("first", 40 << 20, NO_DEADLINE)).isTrue();
      assertThat(starved.admit("second", 40 << 20, NO_DEADLINE)).isFalse();
    }
  }

  @Test
  void stampsTurnBackIntoIdleTime() {
    test.admit("k", 1, NO_DEADLINE);
    IntStream.range(0, 5000).forEach(second -> test.advance(1000));
    AccessClock clock = test.store.eviction().clock();
    assertThat(clock.idleSeconds(test.open(0, "k", Intent.PEEK).access(), test.nowMillis))
        .isEqualTo(5000);
    for (long idle : new long[] {0, 7, 3000, 100_000}) {
      assertThat(clock.idleSeconds(clock.stampFor(idle, test.nowMillis), test.nowMillis))
          .isBetween(idle, idle * 101 / 100);
    }
  }

  private void limit(EvictionPolicy policy) {
    test.store.eviction().setPolicy(policy);
    test.store.eviction().setLimitBytes(LIMIT);
  }

  private void fill(String prefix, int count, long deadlineMillis) {
    IntStream.range(0, count).forEach(i -> test.admit(prefix + i, 200, deadlineMillis));
  }
}
