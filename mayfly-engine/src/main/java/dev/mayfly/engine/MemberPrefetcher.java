package dev.mayfly.engine;

import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;
import dev.mayfly.engine.zset.MovePrefetcher;

/**
 * The second level of a {@link Prefetcher}: from the records of large collections to the buckets of
 * the members that were named, and on to those members. Like the first, it takes no lock.
 */
final class MemberPrefetcher {
  private final Toucher toucher;
  private final Span record = new Span();
  private final int[] keys;
  private final long[] hashes;

  /** The score that each member is about to get, or NaN. */
  private final double[] scores;

  private final MovePrefetcher moves;
  private int count;

  /** The members whose keys turned out to be large, in the first {@link #located} places. */
  private final int[] members;

  private final Storage[] storages;
  private final ValueType[] types;
  private final int[] heads;
  private final long[] homes;
  private final int[] refs;
  private int located;

  MemberPrefetcher(int capacity, Toucher toucher) {
    this.toucher = toucher;
    this.keys = new int[capacity];
    this.hashes = new long[capacity];
    this.scores = new double[capacity];
    this.moves = new MovePrefetcher(capacity, toucher);
    this.heads = new int[capacity];
    this.members = new int[capacity];
    this.storages = new Storage[capacity];
    this.types = new ValueType[capacity];
    this.homes = new long[capacity];
    this.refs = new int[capacity];
  }

  void add(int key, long hash, double score) {
    if (count < keys.length) {
      keys[count] = key;
      scores[count] = score;
      hashes[count++] = hash;
    }
  }

  int count() {
    return count;
  }

  int keyOf(int member) {
    return keys[member];
  }

  /**
   * Queues the buckets of one key's members, from {@code first} on, if its record is that of a
   * large collection. Returns the first member of the next key.
   */
  int locate(int first, Storage storage, int keyRef) {
    int end = first + 1;
    while (end < count && keys[end] == keys[first]) {
      end++;
    }
    Kind kind = keyRef == 0 ? null : RecordView.largeKind(storage.records.open(keyRef, record));
    if (kind != Kind.HASH && kind != Kind.SET && kind != Kind.ZSET) {
      return end;
    }
    ValueType type = ValueTypes.of(kind);
    int table = type.memberTable(storage, RecordView.head(record));
    for (int member = first; member < end && table != 0; member++) {
      members[located] = member;
      storages[located] = storage;
      types[located] = type;
      heads[located] = kind == Kind.ZSET ? RecordView.head(record) : 0;
      homes[located] = storage.index.home(table, hashes[member]);
      storage.index.prefetch(homes[located++], toucher);
    }
    return end;
  }

  void touch() {
    toucher.touch();
    for (int i = 0; i < located; i++) {
      refs[i] = storages[i].index.likelyRef(homes[i], hashes[members[i]]);
      if (heads[i] != 0 && !Double.isNaN(scores[members[i]])) {
        moves.add(storages[i].blocks, heads[i], refs[i], scores[members[i]]);
      }
    }
    boolean more = true;
    for (int step = 0; more; step++) {
      more = false;
      for (int i = 0; i < located; i++) {
        if (refs[i] != 0 && types[i].prefetchMember(storages[i], refs[i], step, toucher)) {
          more = true;
        } else {
          refs[i] = 0;
        }
      }
      toucher.touch();
    }
    moves.touchLeaves();
  }

  void clear() {
    count = 0;
    located = 0;
    moves.clear();
  }
}
