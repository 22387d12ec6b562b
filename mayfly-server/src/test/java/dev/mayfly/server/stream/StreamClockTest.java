package dev.mayfly.server.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.TestServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The replies that depend on the time, which cannot be compared with another server's. */
class StreamClockTest {
  @AutoClose private final TestServer server = new TestServer();
  private final long start = server.nowMillis();

  @BeforeEach
  void deliverTwoEntries() {
    server.run("XGROUP CREATE s g 0 MKSTREAM");
    server.run("XADD s 1 f a");
    server.run("XADD s 2 f b");
    server.run("XREADGROUP GROUP g ann COUNT 1 STREAMS s >");
    server.advance(100);
    server.run("XREADGROUP GROUP g ann STREAMS s >");
    server.advance(50);
  }

  @Test
  void idsFollowTheClockButNeverGoBack() {
    assertThat(server.run("XADD s * f v")).isEqualTo(server.nowMillis() + "-0");
    assertThat(server.run("XADD s * f v")).isEqualTo(server.nowMillis() + "-1");
    server.run("XADD s 9000000000000-18446744073709551615 f v");
    assertThat(server.run("XADD s * f v")).isEqualTo("9000000000001-0");
  }

  @Test
  void onlyIdleEntriesAreListedAndClaimed() {
    assertThat(server.run("XPENDING s g IDLE 51 - + 9"))
        .isEqualTo(List.of(List.of("1-0", "ann", 150L, 1L)));
    assertThat(server.run("XAUTOCLAIM s g bob 150 - JUSTID"))
        .isEqualTo(List.of("0-0", List.of("1-0"), List.of()));
    assertThat(server.run("XCLAIM s g bob 50 1 2 IDLE 7 RETRYCOUNT 4 JUSTID"))
        .isEqualTo(List.of("2-0"));
    assertThat(server.run("XPENDING s g - + 9 bob"))
        .isEqualTo(List.of(List.of("1-0", "bob", 0L, 1L), List.of("2-0", "bob", 7L, 4L)));
  }

  @Test
  void aConsumerIsSeenWhenItAsksAndActiveWhenItGets() {
    server.run("XREADGROUP GROUP g ann STREAMS s >");
    server.run("XGROUP CREATECONSUMER s g bob");
    server.advance(5);
    assertThat(server.run("XINFO CONSUMERS s g"))
        .hasToString(
            "[[name, ann, pending, 2, idle, 5, inactive, 55],"
                + " [name, bob, pending, 0, idle, 5, inactive, -1]]");
  }

  @Test
  void theFullDescriptionHasEveryDelivery() {
    assertThat(server.run("XINFO STREAM s FULL COUNT 1"))
        .asString()
        .endsWith(
            ("entries, [[1-0, [f, a]]], groups, [[name, g, last-delivered-id, 2-0, entries-read, 2,"
                    + " lag, 0, pel-count, 2, pending, [[1-0, ann, %d, 1]], consumers, [[name, ann,"
                    + " seen-time, %d, active-time, %d, pel-count, 2, pending, [[1-0, %d, 1]]]]]]]")
                .formatted(start, start + 100, start + 100, start));
  }
}
