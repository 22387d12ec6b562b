package dev.mayfly.engine;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntConsumer;

/** When each shard next has keys to expire or garbage to free. Any thread may read it. */
final class Agenda {
  /** Stands for garbage, which is due at once. It is below every deadline, of which 0 is one. */
  static final long GARBAGE = -1;

  private final AtomicLongArray careAfterMillis;
  private final IntConsumer alarm;

  Agenda(int shards, IntConsumer alarm) {
    this.careAfterMillis = new AtomicLongArray(shards);
    this.alarm = alarm;
    for (int shard = 0; shard < shards; shard++) {
      set(shard, Long.MAX_VALUE);
    }
  }

  long get(int shard) {
    return careAfterMillis.get(shard);
  }

  void set(int shard, long millis) {
    careAfterMillis.set(shard, millis);
  }

  /** The shard's caretaker may be asleep until a later time, so it is woken. */
  void bringForward(int shard, long millis) {
    set(shard, millis);
    alarm.accept(shard);
  }
}
