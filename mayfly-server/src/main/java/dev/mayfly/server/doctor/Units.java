package dev.mayfly.server.doctor;

import java.util.Locale;

/** Figures as people read them. */
final class Units {
  static final long SECOND = 1000;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;
  static final long MEGABYTE = 1 << 20;

  private static final String[] SIZE_NAMES = {"B", "KB", "MB", "GB", "TB", "PB", "EB"};
  private static final long[] DURATIONS = {DAY, HOUR, MINUTE, SECOND};
  private static final String DURATION_NAMES = "dhms";

  private Units() {}

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String keys(long count) {
    return count(count) + (count == 1 ? " key" : " keys");
  }

  /** A figure, with the mark of an estimate if it is one. */
  static String marked(String figure, boolean estimated) {
    return estimated ? "~" + figure : figure;
  }

  static String size(long bytes) {
    int power = (63 - Long.numberOfLeadingZeros(Math.max(bytes, 1))) / 10;
    return power == 0
        ? bytes + " B"
        : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), SIZE_NAMES[power]);
  }

  /** Says 0% only for none, and 100% only for all. */
  static String percent(long part, long whole) {
    if (part <= 0 || part >= whole) {
      return part <= 0 ? "0%" : "100%";
    }
    long rounded = Math.round(100.0 * part / whole);
    return rounded == 0 ? "<1%" : rounded == 100 ? ">99%" : rounded + "%";
  }

  /** The two largest units of a duration, such as "4m 10s". */
  static String duration(long millis) {
    for (int i = 0; i < DURATIONS.length; i++) {
      if (millis >= DURATIONS[i]) {
        String whole = millis / DURATIONS[i] + DURATION_NAMES.substring(i, i + 1);
        long rest = i + 1 < DURATIONS.length ? millis % DURATIONS[i] / DURATIONS[i + 1] : 0;
        return rest == 0 ? whole : whole + " " + rest + DURATION_NAMES.charAt(i + 1);
      }
    }
    return millis + "ms";
  }

  /** A duration rounded up to its largest unit, as a rule takes it, such as "5m". */
  static String roundDuration(long millis) {
    long unit = SECOND;
    for (long candidate : DURATIONS) {
      if (millis >= candidate) {
        unit = candidate;
        break;
      }
    }
    return duration(Math.ceilDiv(Math.max(millis, 1), unit) * unit);
  }
}
