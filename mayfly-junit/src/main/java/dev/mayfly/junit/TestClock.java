package dev.mayfly.junit;

import static java.util.Objects.requireNonNull;

import dev.mayfly.Mayfly;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The clock of a test's server. It starts at the real time and stands still until it is advanced.
 * The code under test may use it as its own clock too.
 */
public final class TestClock extends Clock {
  private final AtomicReference<Instant> now;
  private final Mayfly server;
  private final ZoneId zone;

  private TestClock(AtomicReference<Instant> now, Mayfly server, ZoneId zone) {
    this.now = now;
    this.server = server;
    this.zone = zone;
  }

  /** Starts a server that runs on the clock returned. */
  static TestClock start(Mayfly.Builder builder) {
    var now = new AtomicReference<>(Instant.ofEpochMilli(System.currentTimeMillis()));
    return new TestClock(now, builder.clock(now::get).start(), ZoneOffset.UTC);
  }

  /** Returns once the keys that fall due have expired, and blocked commands have timed out. */
  public void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back: " + time);
    }
    now.updateAndGet(instant -> instant.plus(time));
    server.catchUp();
  }

  @Override
  public Instant instant() {
    return requireNonNull(now.get());
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  @Override
  public TestClock withZone(ZoneId zone) {
    return new TestClock(now, server, zone);
  }

  Mayfly server() {
    return server;
  }
}
