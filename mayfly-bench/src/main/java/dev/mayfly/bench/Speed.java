package dev.mayfly.bench;

import java.io.IOException;
import java.util.List;

/**
 * How fast a warm server does some work.
 *
 * <p>A load generator needs about as much time for a command as a fast server does, so on a small
 * machine it limits {@code perSecond}. The rate for each second of the server's processor time
 * depends far less on it.
 */
public record Speed(double perSecond, double perCpuSecond) {
  /** The system property that asks for one round of each row. */
  static final String BRIEF_PROPERTY = "bench.brief";

  private static final double ROUND_SECONDS = 0.25;
  private static final int ROUNDS = 3;
  private static final int MOST_GROWTH = 16;
  private static final long WARM_UP_LIMIT_NANOS = 8_000_000_000L;

  /** A server is warm once its JIT takes no more than this part of its processor time. */
  private static final double WARM_JIT_SHARE = 0.05;

  /** Work that can be done in any amount. */
  @FunctionalInterface
  public interface Work {
    /** Does {@code count} pieces, and returns how many that was a second. */
    double perform(long count) throws IOException;
  }

  private record Round(long count, Speed speed, double jitShare) {
    static Round run(Trial trial, Work work, long count) throws IOException {
      long jitBefore = trial.jitTime().toNanos();
      long before = trial.cpuTime().toNanos();
      double perSecond = work.perform(count);
      double nanos = (double) trial.cpuTime().toNanos() - before;
      double jitShare = (trial.jitTime().toNanos() - jitBefore) / nanos;
      return new Round(count, new Speed(perSecond, count * 1e9 / nanos), jitShare);
    }

    boolean isWarm() {
      return count / speed.perSecond > ROUND_SECONDS / 2 && jitShare <= WARM_JIT_SHARE;
    }

    long nextCount(long least) {
      double wanted = Math.min(speed.perSecond * ROUND_SECONDS, (double) MOST_GROWTH * count);
      return least * (long) Math.ceil(wanted / least);
    }
  }

  public static Speed of(Trial trial, Load load) throws IOException {
    return of(trial, count -> load.send(trial, count), load.inFlight());
  }

  /** The median of the rounds from the first warm one on. Each is a multiple of {@code least}. */
  public static Speed of(Trial trial, Work work, long least) throws IOException {
    long start = System.nanoTime();
    Round round = Round.run(trial, work, least);
    // The first round pays for whatever is done once, however long it is.
    do {
      round = Round.run(trial, work, round.nextCount(least));
    } while (!round.isWarm() && System.nanoTime() - start < WARM_UP_LIMIT_NANOS);
    int rounds = Boolean.getBoolean(BRIEF_PROPERTY) ? 1 : ROUNDS;
    double[] perSecond = new double[rounds];
    double[] perCpuSecond = new double[rounds];
    for (int i = 0; i < rounds; i++) {
      round = i == 0 ? round : Round.run(trial, work, round.nextCount(least));
      perSecond[i] = round.speed.perSecond;
      perCpuSecond[i] = round.speed.perCpuSecond;
    }
    return new Speed(Throughput.median(perSecond), Throughput.median(perCpuSecond));
  }

  /** The speed in things of which each piece of work does {@code count}. */
  public Speed times(double count) {
    return new Speed(perSecond * count, perCpuSecond * count);
  }

  public List<Figure> figures(String row) {
    return List.of(
        Figure.gain(row, perSecond / 1000).under("Thousands a second"),
        Figure.gain(row, perCpuSecond / 1000).under("Thousands a CPU second"));
  }
}
