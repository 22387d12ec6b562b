package dev.mayfly.server.core;

/** Decides whether a call may run, before it takes any lock. A nested call passes it too. */
public interface Gate {
  /**
   * Says whether the call may run now; if not, it is tried again shortly. A nested call cannot
   * wait, so there the answer is ignored.
   *
   * @throws CommandError to refuse the call
   */
  boolean admits(Call call);
}
