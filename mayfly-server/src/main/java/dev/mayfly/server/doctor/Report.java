package dev.mayfly.server.doctor;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of an examination. Its JSON form is what scripts and the admin page read, and all of
 * its text has been through {@link Printable}.
 *
 * @param estimated whether the figures by prefix and the forecast are scaled up from a sample
 */
public record Report(
    ServerFacts server,
    int sampledKeys,
    boolean estimated,
    List<Prefix> prefixes,
    Forecast forecast,
    List<Finding> findings) {

  /** Writes records with the field names that the manual gives. */
  public static final Gson JSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .serializeNulls()
          .create();

  /**
   * Something that will cause trouble.
   *
   * @param id its kind, for scripts
   * @param config lines for the config file that carry out the remedy
   */
  public record Finding(
      String id,
      String title,
      boolean estimated,
      List<String> evidence,
      String remedy,
      List<String> config) {}

  /** The keys under a prefix. The empty one stands for all that are not listed. */
  public record Prefix(
      String prefix,
      long keys,
      long keysWithoutTtl,
      @Nullable Long memoryBytes,
      @Nullable Spread ttlMillis) {

    static Prefix of(KeyGroup group) {
      long bytes = group.bytes();
      long[] ttls = group.ttlsMillis();
      return new Prefix(
          Printable.of(group.prefixBytes()),
          group.keys(),
          group.withoutTtl().keys(),
          bytes == 0 ? null : bytes,
          ttls.length == 0 ? null : Spread.of(ttls));
    }
  }

  /** How values are spread. */
  public record Spread(long min, long p10, long median, long p90, long max) {
    static Spread of(long[] sorted) {
      int n = sorted.length;
      return new Spread(
          sorted[0], sorted[n / 10], sorted[n / 2], sorted[n - 1 - n / 10], sorted[n - 1]);
    }
  }

  /** How many keys are due in each step of the next hour. */
  public record Forecast(long stepMillis, List<Long> keysDue) {
    private static final long STEP_MILLIS = 30 * Units.SECOND;

    static Forecast of(Sample sample) {
      double[] due = new double[(int) (Units.HOUR / STEP_MILLIS)];
      for (SampledKey key : sample.keys()) {
        long inMillis = key.dueMillis() - sample.elapsedMillis();
        if (key.expires() && inMillis >= 0 && inMillis < Units.HOUR) {
          due[(int) (inMillis / STEP_MILLIS)] += key.weight();
        }
      }
      return new Forecast(STEP_MILLIS, Arrays.stream(due).mapToObj(Math::round).toList());
    }
  }
}
