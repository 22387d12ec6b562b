package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.Prefetcher;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.list.End;
import dev.mayfly.engine.list.ListValue;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.set.SetCursor;
import dev.mayfly.engine.stream.Fields;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.engine.string.Strings;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.snapshot.ValueBatch.Run;
import java.util.Arrays;

/** Builds the runs of {@link ValueBatch}es in the store. Dead fields are left to expiry. */
final class ValueBuilder {
  static final int PREFETCHED = 64;

  private final Prefetcher prefetcher;
  private final Slice[] members = new Slice[PREFETCHED];
  private final Slice first = new Slice();
  private final Slice second = new Slice();
  private final Fields fields = new Fields();
  private final StreamId id = new StreamId();
  private final SortedSet sortedSet = new SortedSet();
  private final ListValue list;
  private final SetCursor set;
  private final HashCursor hash;
  private final StreamValue stream;

  ValueBuilder(Accessor accessor) {
    Key anyKey = accessor.newKey();
    prefetcher = new Prefetcher(accessor.store());
    list = new ListValue(anyKey);
    set = new SetCursor(accessor);
    hash = new HashCursor(accessor);
    stream = new StreamValue(anyKey.storage());
    Arrays.setAll(members, _ -> new Slice());
  }

  /**
   * Adds a run to a key, which is missing unless the run continues its value. Says whether every
   * member was new.
   */
  boolean build(Key key, ValueBatch batch, Run run) {
    long deadlineMillis = batch.number(run.name);
    if (run.kind == Kind.STRING) {
      Strings.set(key, batch.word(run.name + 1, first), deadlineMillis);
      return true;
    }
    int size = key.exists() ? 0 : run.expectedParts;
    boolean allNew = true;
    switch (run.kind) {
      case LIST -> buildList(list.open(key), batch, run);
      case STREAM -> buildStream(stream.open(key), batch, run);
      default -> {
        openMembers(key, run.kind, size);
        allNew = buildMembers(key, batch, run);
      }
    }
    key.setDeadline(deadlineMillis);
    return allNew;
  }

  /** Follows the last run of a batch. */
  void release(ValueBatch batch) {
    batch.release(members);
    batch.release(first, second);
  }

  private void buildList(ListValue list, ValueBatch batch, Run run) {
    for (int word = run.name + 1; word < run.end && !run.continues; word++) {
      list.expect(batch.word(word, first));
    }
    for (int word = run.name + 1; word < run.end; word++) {
      list.push(End.RIGHT, batch.word(word, first));
    }
  }

  private void buildStream(StreamValue stream, ValueBatch batch, Run run) {
    for (int word = run.name + 1; word < run.end; ) {
      word = appendEntry(stream, batch, word);
    }
    if (run.streamState != null) {
      Streams.restore(stream, run.streamState);
    }
  }

  /** Returns the first word after the entry. */
  private int appendEntry(StreamValue stream, ValueBatch batch, int head) {
    int end = head + 1 + (int) batch.number(head);
    fields.clear();
    for (int word = head + 1; word < end; word += 2) {
      fields.add(batch.word(word, first), batch.word(word + 1, second));
    }
    id.set(batch.number(head + 1), batch.number(head + 2));
    stream.append(id, fields, StreamValue.DEFAULT_NODE_ENTRIES);
    return end;
  }

  private void openMembers(Key key, Kind kind, int expected) {
    switch (kind) {
      case SET -> set.open(key).expectCount(expected);
      case HASH -> hash.openStored(key).expectCount(expected);
      default -> sortedSet.open(key).expectCount(expected);
    }
  }

  private boolean buildMembers(Key key, ValueBatch batch, Run run) {
    int step = run.kind == Kind.HASH ? 2 : 1;
    for (int word = run.name + 1; word < run.end && !key.exists(); word += step) {
      announce(run.kind, batch, word);
    }
    boolean allNew = true;
    for (int word = run.name + 1; word < run.end; word += PREFETCHED * step) {
      int count = Math.min(PREFETCHED, (run.end - word) / step);
      for (int i = 0; i < count; i++) {
        batch.word(word + i * step, members[i]);
      }
      if (key.exists() && key.isLarge()) {
        prefetch(key, batch.word(run.name, first), count);
      }
      for (int i = 0; i < count; i++) {
        allNew &= add(run.kind, members[i], batch, word + i * step);
      }
    }
    return allNew;
  }

  private void prefetch(Key key, Slice name, int count) {
    prefetcher.add(key.database(), name);
    for (int i = 0; i < count; i++) {
      prefetcher.addMember(members[i]);
    }
    prefetcher.run();
  }

  private void announce(Kind kind, ValueBatch batch, int word) {
    Slice member = batch.word(word, first);
    switch (kind) {
      case SET -> set.expect(member);
      case HASH -> hash.expect(member, batch.word(word + 1, second), batch.number(word));
      default -> sortedSet.expect(member, Double.longBitsToDouble(batch.number(word)));
    }
  }

  private boolean add(Kind kind, Slice member, ValueBatch batch, int word) {
    return switch (kind) {
      case SET -> set.add(member);
      case HASH -> hash.put(member, batch.word(word + 1, second), batch.number(word));
      default -> sortedSet.put(member, Double.longBitsToDouble(batch.number(word)));
    };
  }
}
