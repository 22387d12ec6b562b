package dev.mayfly.server.monitoring;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;

/**
 * The delays of one kind, as a value that never changes.
 *
 * @param history the worst delay of each of the latest seconds that had one, oldest first
 */
record Spikes(List<Spike> history, long maxMillis, long sumMillis, long count) {
  static final Spikes NONE = new Spikes(List.of(), 0, 0, 0);

  private static final int MAX_HISTORY = 160;
  private static final int GRAPH_COLUMNS = 80;
  private static final int GRAPH_ROWS = 4;

  record Spike(long seconds, long millis) {}

  Spikes with(long seconds, long millis) {
    List<Spike> longer = new ArrayList<>(history);
    boolean sameSecond = !longer.isEmpty() && longer.getLast().seconds == seconds;
    long worst = sameSecond ? Math.max(millis, longer.removeLast().millis) : millis;
    longer.add(new Spike(seconds, worst));
    if (longer.size() > MAX_HISTORY) {
      longer.removeFirst();
    }
    return new Spikes(longer, Math.max(maxMillis, millis), sumMillis + millis, count + 1);
  }

  /** A column of # for each of the latest spikes. */
  String graph(String event, long nowSeconds) {
    List<Spike> shown =
        history.subList(Math.max(0, history.size() - GRAPH_COLUMNS), history.size());
    LongSummaryStatistics range = shown.stream().mapToLong(Spike::millis).summaryStatistics();
    Stream.Builder<String> lines = Stream.builder();
    lines.add(
        "%s - high %s ms, low %s ms (all time high %s ms)"
            .formatted(event, range.getMax(), range.getMin(), maxMillis));
    lines.add("-".repeat(GRAPH_COLUMNS));
    for (int row = GRAPH_ROWS - 1; row >= 0; row--) {
      StringBuilder line = new StringBuilder();
      for (Spike spike : shown) {
        line.append(spike.millis * GRAPH_ROWS > range.getMax() * row ? '#' : ' ');
      }
      lines.add(line.toString());
    }
    lines.add(
        "from %ss ago to %ss ago"
            .formatted(
                nowSeconds - shown.getFirst().seconds, nowSeconds - shown.getLast().seconds));
    return String.join("\n", lines.build().toList()) + "\n";
  }
}
