package dev.mayfly.bench.soak;

import java.util.List;
import java.util.function.ToLongFunction;

/** What a server's process holds at one moment. The heap is measured after a full collection. */
record Vitals(long residentBytes, long heapBytes, long descriptors) {
  private static final long MEGABYTE = 1 << 20;
  private static final long RESIDENT_SLACK_BYTES = 24 * MEGABYTE;
  private static final long HEAP_SLACK_BYTES = 3 * MEGABYTE;
  private static final long DESCRIPTOR_SLACK = 16;

  /**
   * Fails if the median of a run's last third lies above all of the middle third. The first is the
   * warm-up. Single samples swing by megabytes with snapshots, syncs and slow readers.
   */
  static void requireFlat(String server, List<Vitals> run) {
    requireFlat(server + "'s resident bytes", run, Vitals::residentBytes, RESIDENT_SLACK_BYTES);
    requireFlat(server + "'s heap bytes", run, Vitals::heapBytes, HEAP_SLACK_BYTES);
    requireFlat(server + "'s descriptors", run, Vitals::descriptors, DESCRIPTOR_SLACK);
  }

  @Override
  public String toString() {
    return "%4d MB resident, %5.1f MB heap, %5d descriptors"
        .formatted(residentBytes / MEGABYTE, (double) heapBytes / MEGABYTE, descriptors);
  }

  private static void requireFlat(
      String what, List<Vitals> run, ToLongFunction<Vitals> figure, long slack) {
    int third = run.size() / 3;
    long before = run.subList(third, 2 * third).stream().mapToLong(figure).max().orElseThrow();
    long after = median(run.subList(2 * third, run.size()), figure);
    Fault.require(after <= before + slack, "the %s grew from %,d to %,d", what, before, after);
  }

  private static long median(List<Vitals> samples, ToLongFunction<Vitals> figure) {
    return samples.stream().mapToLong(figure).sorted().toArray()[samples.size() / 2];
  }
}
