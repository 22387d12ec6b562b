package dev.mayfly.server.zset;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.set.SetCursor;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;

/** A reusable view of a sorted set, or of a set as if each member had the score 1. */
final class Operand {
  private final SortedSet sorted = new SortedSet();
  private final SetCursor plain;
  private boolean isPlain;
  private int walked;

  Operand(Accessor accessor) {
    plain = new SetCursor(accessor);
  }

  Operand open(Key key) {
    isPlain = key.exists() && key.kind() == Kind.SET;
    if (isPlain) {
      plain.open(key);
    } else {
      sorted.open(Call.require(key, Kind.ZSET));
    }
    return this;
  }

  boolean isSorted() {
    return !isPlain;
  }

  int size() {
    return isPlain ? plain.size() : sorted.size();
  }

  boolean find(Slice member) {
    return isPlain ? plain.find(member) : sorted.find(member);
  }

  void rewind() {
    walked = 0;
    if (isPlain) {
      plain.rewind();
    }
  }

  boolean next() {
    if (isPlain) {
      return plain.next();
    } else if (walked == sorted.size()) {
      return false;
    } else if (walked++ == 0) {
      sorted.seek(0);
    } else {
      sorted.step(1);
    }
    return true;
  }

  Slice member() {
    return isPlain ? plain.readName() : sorted.copyMember();
  }

  double score() {
    return isPlain ? 1 : sorted.score();
  }
}
