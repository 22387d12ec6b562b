package dev.mayfly.server.rules;

import static dev.mayfly.engine.Key.NO_DEADLINE;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the keys under a prefix. A duration of 0 is an option that was not given.
 *
 * @param options the words that {@link RuleParser} made it from
 * @param jitterShare the jitter as a share of the TTL, if it was given as a percentage
 * @param expireLog the stream that hears of expired and evicted keys
 */
public record Rule(
    String prefix,
    List<String> options,
    long ttlMillis,
    long maxTtlMillis,
    long jitterMillis,
    double jitterShare,
    boolean sliding,
    boolean keepTtl,
    boolean noEvict,
    @Nullable String expireLog) {

  /** Whether a deadline, which may be none, is further off than the rule allows. */
  boolean isTooFar(long deadlineMillis, long nowMillis) {
    return maxTtlMillis != 0
        && (deadlineMillis == NO_DEADLINE || deadlineMillis - nowMillis > maxTtlMillis);
  }

  /** Draws from what room maxttl leaves: cutting the draw off would pile keys up at that limit. */
  long jittered(long deadlineMillis, long nowMillis) {
    long most = jitterMillis + (long) (jitterShare * (double) (deadlineMillis - nowMillis));
    long latest = maxTtlMillis == 0 ? Long.MAX_VALUE - 1 : nowMillis + maxTtlMillis;
    long room = Math.min(most, latest - deadlineMillis);
    return room <= 0
        ? deadlineMillis
        : deadlineMillis
            + Math.unsignedMultiplyHigh(ThreadLocalRandom.current().nextLong(), room + 1);
  }

  /** No deadline is later than any, so a slide leaves that alone. */
  long slid(long deadlineMillis, long nowMillis) {
    return deadlineMillis == NO_DEADLINE
        ? NO_DEADLINE
        : Math.max(deadlineMillis, nowMillis + ttlMillis);
  }
}
