package dev.mayfly.bench.soak;

import dev.mayfly.server.client.RespClient;

/** Clients that use some features, and what must be true of the data that they leave. */
interface Workload {
  /** Writes the first data, and hires the clients. */
  void start(RespClient primary, Crew crew);

  /** Called when the clients have stopped. Throws a {@link Fault} if something is wrong. */
  default void finish(RespClient primary) {}
}
