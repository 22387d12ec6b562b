package dev.mayfly.server.rules;

import static dev.mayfly.engine.Key.NO_DEADLINE;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.rules.RuleCounts.Count;

/** What one call has done to one key under a rule, and the deadline that follows. It is reused. */
final class Visit {
  /** A copy, taken once the visit is {@link #queued}: a handler may reuse the original. */
  final Slice name = new Slice();

  Key key;
  int handle;
  int database;

  /** Whether it waits for the end of the call. */
  boolean queued;

  private Rulebook.Entry entry;
  private long deadlineAtOpen;
  private boolean slides;
  private boolean written;

  /** Whether the handler asked for the deadline, and so has set it itself. */
  private boolean decided;

  Visit(Rulebook.Entry entry, Key key) {
    this.entry = entry;
    this.key = key;
  }

  /** {@code usesValue}: whether just opening the key is reason to slide. */
  void begin(Rulebook.Entry entry, Key key, boolean usesValue) {
    this.entry = entry;
    this.key = key;
    deadlineAtOpen = key.deadlineMillis();
    slides = usesValue && entry.rule().sliding() && key.exists();
    written = false;
    decided = false;
  }

  boolean slides() {
    return slides;
  }

  boolean hasExpiryLog() {
    return entry.log() != null;
  }

  boolean isWritten() {
    return written;
  }

  /** Notes a change, and says whether the deadline may have to follow. */
  boolean noteChange(boolean mayBeInPlace) {
    if (!key.exists()) {
      return false;
    }
    if (!written) {
      written = true;
      entry.counts().add(Count.WRITES, key);
    }
    if (decided) {
      return false;
    }
    Rule rule = entry.rule();
    long deadlineMillis = key.deadlineMillis();
    // A write in place leaves the deadline as it was, and a STORE command leaves none.
    slides = rule.sliding() && mayBeInPlace && deadlineMillis == deadlineAtOpen;
    return slides
        || deadlineMillis == NO_DEADLINE
        || rule.isTooFar(deadlineMillis, key.accessor().nowMillis());
  }

  long decideForValue(long askedMillis, boolean relative) {
    decided = true;
    return askedMillis == NO_DEADLINE ? supply(key) : limit(key, askedMillis, relative);
  }

  long decideForKey(long askedMillis, boolean relative) {
    decided = true;
    return limit(key, askedMillis, relative && deadlineAtOpen == NO_DEADLINE);
  }

  /** The deadline that the key should have now that the call is over. */
  long settle(Key current) {
    long deadlineMillis = current.deadlineMillis();
    if (decided) {
      return deadlineMillis;
    }
    if (written && deadlineMillis == NO_DEADLINE) {
      return supply(current);
    }
    long nowMillis = current.accessor().nowMillis();
    return limit(
        current, slides ? entry.rule().slid(deadlineMillis, nowMillis) : deadlineMillis, false);
  }

  /** The deadline for a write that would leave none. */
  private long supply(Key current) {
    Rule rule = entry.rule();
    if (rule.keepTtl() && deadlineAtOpen != NO_DEADLINE) {
      return limit(current, deadlineAtOpen, false);
    }
    if (rule.ttlMillis() == 0) {
      return limit(current, NO_DEADLINE, false);
    }
    entry.counts().add(Count.TTLS_SUPPLIED, current);
    return limit(current, current.accessor().nowMillis() + rule.ttlMillis(), true);
  }

  private long limit(Key current, long deadlineMillis, boolean jitters) {
    Rule rule = entry.rule();
    long nowMillis = current.accessor().nowMillis();
    if (rule.isTooFar(deadlineMillis, nowMillis)) {
      entry.counts().add(Count.TTLS_CLAMPED, current);
      return nowMillis + rule.maxTtlMillis();
    }
    return jitters ? rule.jittered(deadlineMillis, nowMillis) : deadlineMillis;
  }
}
