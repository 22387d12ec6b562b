package dev.mayfly.server.core;

import dev.mayfly.engine.Accessor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** The server's counts: the sum of every dispatcher's tally, and named counters. Thread-safe. */
public final class Stats {
  private final Set<Tally> live = new HashSet<>();
  private final Map<String, LongAdder> counters = new LinkedHashMap<>();
  private final List<Runnable> resets = new ArrayList<>();

  /** What retired dispatchers counted, less all that was counted before the last reset. */
  private final Tally offset = new Tally(new Accessor.Counts());

  /** The sum without {@link Tally#durations}, which are most of its bulk. */
  public Tally total() {
    return sum((total, tally) -> total.addCounts(tally, 1));
  }

  public Tally totalWithDurations() {
    return sum((total, tally) -> total.add(tally, 1));
  }

  /** How many changes there have ever been. A reset leaves this alone. */
  public synchronized long changes() {
    return offset.changes + live.stream().mapToLong(tally -> tally.changes).sum();
  }

  /** A counter that INFO shows under Stats by this name, and that a reset clears. */
  public synchronized LongAdder counter(String name) {
    return counters.computeIfAbsent(name, unused -> new LongAdder());
  }

  public synchronized Map<String, LongAdder> counters() {
    return new LinkedHashMap<>(counters);
  }

  public synchronized void onReset(Runnable reset) {
    resets.add(reset);
  }

  /** CONFIG RESETSTAT. */
  public synchronized void reset() {
    Tally total = totalWithDurations();
    total.changes = 0;
    offset.add(total, -1);
    counters.values().forEach(LongAdder::reset);
    resets.forEach(Runnable::run);
  }

  synchronized Tally enrol(Accessor.Counts keys) {
    Tally tally = new Tally(keys);
    live.add(tally);
    return tally;
  }

  synchronized void retire(Tally tally) {
    if (live.remove(tally)) {
      offset.add(tally, 1);
    }
  }

  private synchronized Tally sum(BiConsumer<Tally, Tally> adder) {
    Tally total = new Tally(new Accessor.Counts());
    adder.accept(total, offset);
    live.forEach(tally -> adder.accept(total, tally));
    return total;
  }
}
