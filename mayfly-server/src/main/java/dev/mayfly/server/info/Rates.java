package dev.mayfly.server.info;

import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Tally;
import java.util.ArrayDeque;
import java.util.Map;

/** INFO's instantaneous rates, over the last second or two. */
final class Rates {
  private record Sample(long nanos, long calls, long bytesReceived, long bytesSent) {}

  private static final int SAMPLES = 4;
  private static final long INTERVAL_NANOS = 400_000_000;

  private final Core core;
  private final ArrayDeque<Sample> samples = new ArrayDeque<>();

  Rates(Core core) {
    this.core = core;
    samples.add(new Sample(System.nanoTime(), 0, 0, 0));
    core.ticks.add(dispatcher -> sample());
  }

  synchronized void fill(Map<String, Object> fields) {
    Sample first = samples.getFirst();
    Sample last = samples.getLast();
    double seconds = Math.max(1, last.nanos - first.nanos) / 1e9;
    fields.put(
        "instantaneous_ops_per_sec", Math.round(Math.max(0, last.calls - first.calls) / seconds));
    fields.put(
        "instantaneous_input_kbps",
        kilobytesPerSecond(last.bytesReceived - first.bytesReceived, seconds));
    fields.put(
        "instantaneous_output_kbps", kilobytesPerSecond(last.bytesSent - first.bytesSent, seconds));
  }

  private synchronized void sample() {
    if (System.nanoTime() - samples.getLast().nanos >= INTERVAL_NANOS) {
      Tally total = core.stats().total();
      samples.add(
          new Sample(System.nanoTime(), total.calls(), total.bytesReceived, total.bytesSent));
      if (samples.size() > SAMPLES) {
        samples.remove();
      }
    }
  }

  private static String kilobytesPerSecond(long bytes, double seconds) {
    return InfoCommand.decimals(Math.max(0, bytes) / 1024.0 / seconds, 2);
  }
}
