package dev.mayfly.engine.evict;

import static dev.mayfly.engine.evict.EvictionPolicy.ALLKEYS_ADAPTIVE;
import static dev.mayfly.engine.evict.EvictionPolicy.ALLKEYS_LFU;
import static dev.mayfly.engine.evict.EvictionPolicy.ALLKEYS_LRU;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.TestStore;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/**
 * The cache holds about 4,000 values of 200 bytes. Misses are counted in the last half of each
 * trace.
 */
class AdaptivePolicyTest {
  private static final int REQUESTS = 100_000;

  private interface Trace {
    int keyAt(int request, Random random);
  }

  @Test
  void itKeepsPopularKeysThroughAScan() {
    Trace trace = (request, random) -> request % 2 == 0 ? random.nextInt(3000) : -request;
    int scanned = REQUESTS / 4;
    assertThat(misses(ALLKEYS_ADAPTIVE, trace, key -> 200) - scanned)
        .isLessThan((misses(ALLKEYS_LRU, trace, key -> 200) - scanned) / 2);
  }

  @Test
  void itFollowsAShiftInPopularity() {
    Trace trace =
        (request, random) ->
            request % 5 == 0 ? -request : request / (REQUESTS / 2) * 10_000 + random.nextInt(3000);
    int unavoidable = REQUESTS / 10 + 3000;
    assertThat(misses(ALLKEYS_ADAPTIVE, trace, key -> 200) - unavoidable)
        .isLessThan((misses(ALLKEYS_LFU, trace, key -> 200) - unavoidable) / 2);
  }

  @Test
  void itPrefersSmallValuesToLargeOnesThatAreReadAsOften() {
    Trace trace = (request, random) -> random.nextInt(5000);
    IntUnaryOperator sizes = key -> key % 5 == 0 ? 2000 : 50;
    assertThat(misses(ALLKEYS_ADAPTIVE, trace, sizes))
        .isLessThan(misses(ALLKEYS_LRU, trace, sizes) / 2);
  }

  private static int misses(EvictionPolicy policy, Trace trace, IntUnaryOperator valueBytes) {
    try (TestStore test = new TestStore(1)) {
      test.store.eviction().setPolicy(policy);
      test.store.eviction().setLimitBytes(1 << 20);
      Random random = new Random(1);
      int misses = 0;
      for (int request = 0; request < REQUESTS; request++) {
        int key = trace.keyAt(request, random);
        if (!test.read("k" + key).exists()) {
          test.admit("k" + key, valueBytes.applyAsInt(key), Key.NO_DEADLINE);
          misses += request >= REQUESTS / 2 ? 1 : 0;
        }
      }
      return misses;
    }
  }
}
