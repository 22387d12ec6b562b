package dev.mayfly.junit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.mayfly.Mayfly;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MayflyExtensionTest {
  @RegisterExtension
  static final MayflyExtension MAYFLY =
      new MayflyExtension(builder -> builder.set("maxmemory", "8mb"));

  private static final List<Mayfly> SERVERS = new ArrayList<>();

  private final Mayfly constructed;

  MayflyExtensionTest(Mayfly mayfly) {
    constructed = mayfly;
    SERVERS.add(mayfly);
  }

  @AfterAll
  static void everyServerWasClosed() {
    assertThat(SERVERS)
        .doesNotHaveDuplicates()
        .allSatisfy(
            server -> assertThatIllegalStateException().isThrownBy(() -> server.call("PING")));
  }

  @RepeatedTest(2)
  void eachTestHasOneFreshServerWithTheChosenSettings(Mayfly mayfly) {
    assertThat(mayfly).isSameAs(constructed);
    assertThat(mayfly.call("INCR", "tests")).isEqualTo(1L);
    assertThat((String) mayfly.call("INFO", "memory")).contains("maxmemory:8388608");
  }

  @Test
  void halfAnHourPassesAtOnce(Mayfly mayfly, TestClock clock) {
    mayfly.call("SET", "session", "ada", "EX", 1800);
    clock.advance(ofMinutes(30).minusMillis(1));
    assertThat(mayfly.call("PTTL", "session")).isEqualTo(1L);
    clock.advance(ofMillis(2));
    assertThat((String) mayfly.call("INFO", "stats"))
        .as("before any read")
        .contains("expired_keys:1");
    assertThat(mayfly.call("GET", "session")).isNull();
  }

  @Test
  void theClockIsTheServersInAnyZone(Mayfly mayfly, TestClock clock) {
    clock.withZone(ZoneOffset.ofHours(2)).advance(ofDays(1));
    assertThat(((List<?>) mayfly.call("TIME")).getFirst())
        .isEqualTo("" + clock.instant().getEpochSecond());
    assertThatIllegalArgumentException().isThrownBy(() -> clock.advance(ofMillis(-1)));
  }
}
