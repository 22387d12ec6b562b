package dev.mayfly.server.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DurationsTest {
  @Test
  void agreesWithASortedListToASixteenth() {
    var random = new Random(9);
    var durations = new Durations();
    long[] nanos = new long[1000];
    Arrays.setAll(nanos, _ -> random.nextLong(1L << random.nextInt(1, 37)));
    Arrays.stream(nanos).forEach(each -> durations.record(each, 1));
    Arrays.sort(nanos);
    for (int percent = 0; percent <= 100; percent++) {
      long exact = nanos[Math.max(0, percent * 10 - 1)];
      assertThat(durations.percentileNanos(percent)).isBetween(exact, exact + exact / 16);
    }
    assertThat(durations.countUpTo(1023))
        .isEqualTo(Arrays.stream(nanos).filter(n -> n < 1024).count());
    durations.record(Long.MAX_VALUE, 2);
    assertThat(durations.count()).isEqualTo(1002);
  }
}
