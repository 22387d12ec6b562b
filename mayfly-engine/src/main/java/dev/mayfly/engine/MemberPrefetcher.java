package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;
import dev.mayfly.engine.zset.TreePrefetcher;
import org.jspecify.annotations.Nullable;

/**
 * The second level of a {@link Prefetcher}: from the records of large collections to the buckets of
 * the members that were named, and on to those members. Like the first, it takes no lock, and
 * leaves each name a hint.
 */
final class MemberPrefetcher {
  private final Toucher toucher;
  private final Span record = new Span();
  private final int[] keys;
  private final @Nullable Slice[] names;

  /** Whether each request needs whole leaves of a sorted set, rather than a member alone. */
  private final boolean[] placed;

  private final double[] scores;
  private final TreePrefetcher trees;
  private int count;

  /** The members whose keys turned out to be large, in the first {@link #located} places. */
  private final int[] members;

  private final Storage[] storages;
  private final ValueType[] types;
  private final int[] heads;
  private final int[] tables;
  private final int[] versions;
  private final long[] hashes;
  private final long[] homes;
  private final int[] refs;
  private int located;

  MemberPrefetcher(int capacity, Toucher toucher) {
    this.toucher = toucher;
    this.keys = new int[capacity];
    this.names = new Slice[capacity];
    this.placed = new boolean[capacity];
    this.scores = new double[capacity];
    this.trees = new TreePrefetcher(capacity, toucher);
    this.heads = new int[capacity];
    this.members = new int[capacity];
    this.storages = new Storage[capacity];
    this.types = new ValueType[capacity];
    this.tables = new int[capacity];
    this.versions = new int[capacity];
    this.hashes = new long[capacity];
    this.homes = new long[capacity];
    this.refs = new int[capacity];
  }

  void add(int key, @Nullable Slice name, boolean needsLeaves, double score) {
    if (count < keys.length) {
      keys[count] = key;
      scores[count] = score;
      placed[count] = needsLeaves;
      names[count++] = name;
    }
  }

  int count() {
    return count;
  }

  int keyOf(int member) {
    return keys[member];
  }

  /**
   * Finds the table of one key's members, from {@code first} on, if its record is that of a large
   * collection that may be out of the cache. Returns the first member of the next key.
   *
   * @param version of the index, read before the key was looked for
   */
  int locate(int first, Storage storage, int keyRef, int version) {
    int end = first + 1;
    while (end < count && keys[end] == keys[first]) {
      end++;
    }
    if (keyRef == 0 || !storage.mayBeCold()) {
      return end;
    }
    Kind kind = RecordView.largeKind(storage.records.open(keyRef, record));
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
      tables[located] = table;
      versions[located] = version;
      Slice name = names[member];
      hashes[located++] = name == null ? 0 : name.hash();
    }
    return end;
  }

  void touch() {
    if (located > 0) {
      touchBuckets();
      findRefs();
      touchMembers();
      trees.touch();
    }
  }

  void clear() {
    count = 0;
    located = 0;
    trees.clear();
  }

  /** A large directory misses the cache too, so reading it has a short loop of its own. */
  private void touchBuckets() {
    for (int i = 0; i < located; i++) {
      homes[i] = names[members[i]] == null ? 0 : storages[i].index.home(tables[i], hashes[i]);
    }
    for (int i = 0; i < located; i++) {
      if (homes[i] != 0) {
        storages[i].index.prefetch(tables[i], homes[i], toucher);
      }
    }
    toucher.touch();
  }

  private void findRefs() {
    for (int i = 0; i < located; i++) {
      int member = members[i];
      Slice name = names[member];
      HashIndex index = storages[i].index;
      long slot = name == null ? 0 : index.likelySlot(tables[i], homes[i], hashes[i]);
      refs[i] = slot == 0 ? 0 : index.ref(slot);
      if (name != null && refs[i] != 0) {
        name.setHint(HashIndex.stamp(tables[i], versions[i]), slot);
      }
      if (placed[member] && heads[i] != 0) {
        trees.add(storages[i].blocks, heads[i], refs[i], scores[member]);
        refs[i] = 0;
      }
    }
  }

  private void touchMembers() {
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
  }
}
