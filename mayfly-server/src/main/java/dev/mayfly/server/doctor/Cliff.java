package dev.mayfly.server.doctor;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Many keys due in the same few seconds.
 *
 * <p>A count alone does not tell: a busy cache always has many keys due. So the window must also
 * stand out from the minute on either side, and from the time leading up to it, which is just as
 * crowded when short-lived keys merely turn over.
 */
record Cliff(long keys, long dueInMillis) {
  static final long WINDOW_MILLIS = 5 * Units.SECOND;

  private static final long SURROUNDINGS_MILLIS = Units.MINUTE;
  private static final long MIN_NOTICE_MILLIS = 2 * Units.SECOND;
  private static final int MIN_KEYS = 1000;
  private static final int MIN_SAMPLED_KEYS = 30;
  private static final int TIMES_THE_SURROUNDINGS = 6;
  private static final int TIMES_THE_LEAD_UP = 2;

  /** The tallest cliff among the keys. */
  static Optional<Cliff> among(List<SampledKey> sampled, long nowMillis) {
    List<SampledKey> keys =
        sampled.stream()
            .filter(key -> key.expires() && key.dueMillis() >= nowMillis)
            .sorted(Comparator.comparingLong(SampledKey::dueMillis))
            .toList();
    double[] keysBefore = new double[keys.size() + 1];
    for (int i = 0; i < keys.size(); i++) {
      keysBefore[i + 1] = keysBefore[i] + keys.get(i).weight();
    }

    Optional<Cliff> tallest = Optional.empty();
    int leadUpStart = 0;
    int end = 0;
    int tailEnd = 0;
    for (int start = 0; start < keys.size(); start++) {
      long due = keys.get(start).dueMillis();
      long leadUpMillis = Math.min(SURROUNDINGS_MILLIS, due - nowMillis);
      leadUpStart = firstDueFrom(due - leadUpMillis, keys, leadUpStart);
      end = firstDueFrom(due + WINDOW_MILLIS, keys, end);
      tailEnd = firstDueFrom(due + WINDOW_MILLIS + SURROUNDINGS_MILLIS, keys, tailEnd);

      double inside = keysBefore[end] - keysBefore[start];
      double leadUp = keysBefore[start] - keysBefore[leadUpStart];
      double around = leadUp + keysBefore[tailEnd] - keysBefore[end];
      double rate = inside / WINDOW_MILLIS;
      if (leadUpMillis >= MIN_NOTICE_MILLIS
          && end - start >= MIN_SAMPLED_KEYS
          && inside >= tallest.map(cliff -> cliff.keys + 1).orElse((long) MIN_KEYS)
          && rate >= TIMES_THE_LEAD_UP * leadUp / leadUpMillis
          && rate >= TIMES_THE_SURROUNDINGS * around / (leadUpMillis + SURROUNDINGS_MILLIS)) {
        tallest = Optional.of(new Cliff(Math.round(inside), due - nowMillis));
      }
    }
    return tallest;
  }

  private static int firstDueFrom(long dueMillis, List<SampledKey> keys, int searchFrom) {
    int index = searchFrom;
    while (index < keys.size() && keys.get(index).dueMillis() < dueMillis) {
      index++;
    }
    return index;
  }
}
