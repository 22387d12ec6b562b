package dev.mayfly.engine.member;

/** A form whose members may have deadlines. It keeps its key due no later than any of them. */
public interface TimedForm extends Form {
  /** Like {@link #put}, for the deadline alone. */
  boolean setDeadline(long deadlineMillis);

  /**
   * Removes a bounded number of dead members, running {@code dying} while it stands on each, and
   * returns the time before which no other dies.
   */
  long reap(long nowMillis, Runnable dying);
}
