package dev.mayfly.engine.zset;

import dev.mayfly.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/** A reusable place between two entries of a set, given by a score, a member or both. */
final class Bound {
  /** NaN where only members count, since it is neither above nor below any score. */
  private double score;

  private @Nullable Slice member;
  private boolean afterEquals;

  Bound set(double score, @Nullable Slice member, boolean afterEquals) {
    this.score = score;
    this.member = member;
    this.afterEquals = afterEquals;
    return this;
  }

  double score() {
    return score;
  }

  boolean follows(Run run, int position) {
    double other = run.score(position);
    if (!needsMemberAt(other)) {
      return followsScore(other);
    }
    int order = member == null ? 0 : run.compareMember(position, member);
    return order < 0 || (order == 0 && afterEquals);
  }

  /** Whether an entry's score leaves open which side of the bound the entry is on. */
  boolean needsMemberAt(double other) {
    return !(other < score || other > score) && member != null;
  }

  boolean followsScore(double other) {
    return other < score || (other == score && afterEquals);
  }
}
