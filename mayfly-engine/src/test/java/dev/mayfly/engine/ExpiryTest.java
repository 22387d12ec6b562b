package dev.mayfly.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.string.Strings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  @AutoClose private final TestStore test = new TestStore(2);

  @Test
  void aKeyLivesThroughItsDeadlineAndIsReclaimedUnreadInTheNextMillisecond() {
    set("k", 10);
    test.advance(10);
    test.settle();
    assertThat(test.read("k").exists()).isTrue();
    test.advance(1);
    assertThat(test.store.expiryLagMillis(test.nowMillis + 5)).isEqualTo(5);
    test.settle();
    assertThat(test.expired).containsExactly("k");
    assertThat(test.store.expiryLagMillis(test.nowMillis + 5)).isZero();
  }

  @Test
  void noWayOfLookingShowsADeadKey() {
    List<String> shown = new ArrayList<>();
    List<Runnable> looks =
        List.of(
            () -> assertThat(test.read("k").exists()).isFalse(),
            () -> assertThat(test.databases.randomKey(0, test.accessor.newKey())).isFalse(),
            () -> test.databases.forEach(0, key -> shown.add("forEach")),
            () -> test.databases.scan(0, 0, 10, key -> shown.add("scan")));
    for (boolean removesKeys : List.of(true, false)) {
      test.store.setRemovesKeys(removesKeys);
      for (Runnable look : looks) {
        set("k", 0);
        test.advance(1);
        look.run();
        assertThat(test.store.keys()).isEqualTo(removesKeys ? 0 : 1);
      }
    }
    assertThat(shown).isEmpty();
  }

  @Test
  void timeNeverRunsBackwardsInAShard() {
    set("k", 10);
    test.advance(11);
    test.advance(-1000);
    assertThat(test.read("k").exists()).isFalse();
  }

  private void set(String name, long ttlMillis) {
    Strings.set(test.write(name), Slice.of("v"), test.nowMillis + ttlMillis);
  }
}
