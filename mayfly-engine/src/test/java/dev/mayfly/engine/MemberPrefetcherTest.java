package dev.mayfly.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.set.SetCursor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class MemberPrefetcherTest {
  @Test
  void prefetchingWithoutTheLockSurvivesSetsThatComeAndGo() {
    try (TestStore test = new TestStore(1)) {
      AtomicBoolean done = new AtomicBoolean();
      CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> prefetch(test.store, done));
      SetCursor set = new SetCursor(test.accessor);
      try {
        // Nothing is prefetched in a shard that fits the processor's cache.
        set.open(test.write("ballast"));
        for (int i = 0; !set.key().storage().mayBeCold(); i++) {
          set.add(Slice.of("m".repeat(500) + i));
        }
        for (int round = 0; round < 40; round++) {
          set.open(test.write("s" + round % 2));
          for (int i = 0; i < 2000; i++) {
            set.add(Slice.of("m" + i));
          }
          assertThat(set.size()).isEqualTo(2000);
          set.key().delete();
          test.settle();
        }
      } finally {
        done.set(true);
        reader.join();
      }
    }
  }

  private static void prefetch(Store store, AtomicBoolean done) {
    Prefetcher prefetcher = new Prefetcher(store);
    while (!done.get()) {
      for (int i = 0; i < 200; i++) {
        prefetcher.add(0, Slice.of("s" + i / 3 % 2));
        prefetcher.addMember(Slice.of("m" + i));
      }
      prefetcher.run();
    }
  }
}
