package dev.mayfly.server.core;

import dev.mayfly.server.resp.Args;

/** Hears how long commands took, outside their locks unless they were nested. */
public interface Timing {
  /**
   * Reading the clock costs a good part of a quick command, so a client's consecutive calls of one
   * quick command are timed together, unless {@link Core#setTimesEachCall} says otherwise.
   *
   * @param tally that of the calling thread
   * @param args those of the last call
   */
  void timed(Tally tally, Session session, Command command, Args args, int calls, long nanos);
}
