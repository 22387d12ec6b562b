package dev.mayfly.server.zset;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Local;

/** The reusable objects of one thread's sorted-set commands. */
public final class Workspace {
  private static final Local<Workspace> LOCAL = new Local<>(_ -> new Workspace());
  private static final int KEPT_SCORES = 256;

  final Range range = new Range();
  private final SortedSet set = new SortedSet();
  private final Addition addition = new Addition();
  private final double[] scores = new double[KEPT_SCORES];

  private Workspace() {}

  public static Workspace of(Call call) {
    return call.local(LOCAL);
  }

  /** The set of an argument's key, to read. */
  public static SortedSet read(Call call, int index) {
    return of(call).open(call.read(index, Kind.ZSET));
  }

  /** There is one handle, which each opening points at another set. */
  public SortedSet open(Key key) {
    return set.open(key);
  }

  /** Reads the options that stand from argument 2 on. */
  public Addition addition(Call call, boolean comparesScores) {
    return addition.parse(call, comparesScores);
  }

  /** At least {@code count} places for parsed scores. */
  public double[] scores(int count) {
    return count <= scores.length ? scores : new double[count];
  }
}
