package dev.mayfly.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AccessorTest {
  @AutoClose private final TestStore test = new TestStore(2);

  @Test
  void aKeptLockGoesWhenOtherShardsAreLockedOrOnRequest() {
    Accessor keeper = test.accessor;
    keeper.unlock();
    keeper.lock(0b01, test.nowMillis);
    keeper.unlockLazily();
    assertThat(isFree(0b01)).isFalse();

    keeper.lock(0b10, test.nowMillis);
    assertThat(isFree(0b01)).isTrue();
    keeper.unlockLazily();
    keeper.releaseKept();
    assertThat(isFree(0b11)).isTrue();
    keeper.lock(0b11, test.nowMillis);
  }

  @Test
  void timeMovesOnUnderAKeptLock() {
    test.accessor.unlockLazily();
    test.accessor.lock(0b11, test.nowMillis + 5);
    assertThat(test.accessor.nowMillis()).isEqualTo(test.nowMillis + 5);
  }

  private boolean isFree(long shards) {
    Accessor other = new Accessor(test.store, test);
    boolean free = other.tryLock(shards, test.nowMillis);
    other.unlock();
    return free;
  }
}
