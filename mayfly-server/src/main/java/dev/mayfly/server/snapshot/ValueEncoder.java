package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.list.ListValue;
import dev.mayfly.engine.set.SetCursor;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.rdb.RecordWriter;
import org.jspecify.annotations.Nullable;

/** Writes values as they are stored, dead fields included, without changing them. */
final class ValueEncoder {
  private static final byte[] NO_BYTES = {};

  private final RecordWriter records;
  private final Slice copy = new Slice();

  // Made when first needed: a snapshot creates its encoders while every client waits.
  private @Nullable SortedSet sortedSet;
  private @Nullable SetCursor set;
  private @Nullable HashCursor hash;

  ValueEncoder(RecordWriter records) {
    this.records = records;
  }

  void write(Key key) {
    switch (key.kind()) {
      case STRING -> {
        records.beginString();
        element(key.bytes());
      }
      case LIST -> {
        ListValue list = new ListValue(key);
        records.beginList(list.size());
        list.forEach(this::element);
      }
      case SET -> {
        set = set == null ? new SetCursor(key.accessor()) : set;
        writeSet(set.open(key));
      }
      case ZSET -> {
        sortedSet = sortedSet == null ? new SortedSet() : sortedSet;
        writeSortedSet(sortedSet.open(key));
      }
      case HASH -> {
        hash = hash == null ? new HashCursor(key.accessor()) : hash;
        writeHash(hash.openStored(key));
      }
      case STREAM -> Streams.write(key, records.beginStream());
      case MEMBER -> throw new IllegalArgumentException("A member is not a key");
    }
  }

  private void writeSet(SetCursor set) {
    records.beginSet(set.size());
    for (set.rewind(); set.next(); ) {
      element(set.name());
    }
  }

  private void writeSortedSet(SortedSet set) {
    records.beginSortedSet(set.size());
    set.forEach(
        (member, score) -> {
          element(member);
          records.score(score);
        });
  }

  private void writeHash(HashCursor hash) {
    records.beginHash(hash.size(), hash.mayHaveDeadlines() && hasDeadline(hash));
    for (hash.rewind(); hash.next(); ) {
      element(hash.name());
      element(hash.value());
      records.fieldDeadline(hash.deadlineMillis());
    }
  }

  /** Exact, because one needless deadline would keep Redis from opening the whole file. */
  private static boolean hasDeadline(HashCursor hash) {
    for (hash.rewind(); hash.next(); ) {
      if (hash.deadlineMillis() != Key.NO_DEADLINE) {
        return true;
      }
    }
    return false;
  }

  private void element(Bytes bytes) {
    copy.load(bytes);
    records.element(copy.array(), copy.offset(), copy.length());
    copy.set(NO_BYTES, 0, 0); // or each shard's encoder would keep its last large value
  }
}
