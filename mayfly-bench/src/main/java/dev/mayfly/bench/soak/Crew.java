package dev.mayfly.bench.soak;

import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The threads that load a server. Each repeats one step on a connection of its own and rests in
 * between, so the load has a ceiling whatever the machine. The first fault stops them all.
 */
final class Crew implements AutoCloseable {
  interface Step {
    void take(RespClient client, Random random) throws IOException;
  }

  private final Random seeds;
  private final List<Thread> threads = new ArrayList<>();
  private final Queue<String> faults = new ConcurrentLinkedQueue<>();
  private volatile boolean dismissed;

  Crew(long seed) {
    seeds = new Random(seed);
  }

  /** Starts a thread, which takes its step at least once. */
  void hire(String name, int port, long restMillis, Step step) {
    Random random = new Random(seeds.nextLong());
    Runnable work =
        () -> {
          try (RespClient client = Patience.connect(port)) {
            do {
              step.take(client, random);
              Patience.rest(restMillis, this::isOver);
            } while (!isOver());
          } catch (IOException | RuntimeException fault) {
            faults.add(name + ": " + fault);
          }
        };
    threads.add(Thread.ofPlatform().name(name).daemon().start(work));
  }

  boolean isOver() {
    return dismissed || !faults.isEmpty();
  }

  /** Lets each thread finish its step, and throws if any has met a fault. */
  @Override
  public void close() {
    dismissed = true;
    Patience.await(
        "the clients to end",
        () -> !faults.isEmpty() || threads.stream().noneMatch(Thread::isAlive));
    Fault.require(faults.isEmpty(), "%s", String.join("\n", faults));
  }
}
