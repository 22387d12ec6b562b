package dev.mayfly.engine;

import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;

/** A shard's large values and databases that are gone from view but too big to free at once. */
final class Garbage {
  private static final int STEPS_AT_ONCE = 3;

  private final Storage storage;
  private final RecordView record;

  /** Each takes one step of freeing, and says whether it is done. */
  private final ArrayDeque<BooleanSupplier> jobs = new ArrayDeque<>();

  Garbage(Storage storage) {
    this.storage = storage;
    this.record = new RecordView(storage);
  }

  int size() {
    return jobs.size();
  }

  /** Says whether the value was small enough to be freed right away. */
  boolean discardValue(Kind kind, int head) {
    ValueType type = ValueTypes.of(kind);
    for (int step = 0; step < STEPS_AT_ONCE; step++) {
      if (type.freeSome(storage, head)) {
        return true;
      }
    }
    jobs.add(() -> type.freeSome(storage, head));
    return false;
  }

  void discardDatabase(int table) {
    jobs.add(() -> storage.index.dismantle(table, storage.resolver, this::freeKey));
  }

  /** Takes one step, and says whether it freed the last of a value or database. */
  boolean collect() {
    BooleanSupplier job = jobs.peek();
    boolean finished = job != null && job.getAsBoolean();
    if (finished) {
      jobs.remove();
    }
    return finished;
  }

  /** To be called when all memory has been freed at once. */
  void forget() {
    jobs.clear();
  }

  private void freeKey(int ref) {
    record.load(ref);
    if (record.isLarge()) {
      ValueType type = ValueTypes.of(record.kind());
      int head = record.head();
      jobs.add(() -> type.freeSome(storage, head));
    }
    record.free();
  }
}
