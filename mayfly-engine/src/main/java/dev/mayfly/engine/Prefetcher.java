package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Warms the processor's cache for a batch of keys before their commands run: first all their index
 * buckets, then all their records. Cache misses are most of a command's cost, and this way they
 * overlap. Members that the commands name in large collections follow in the same way. It takes no
 * lock, and what it reads may be nonsense; only speed depends on it. It leaves each name a hint,
 * which the lookup checks under the lock.
 */
public final class Prefetcher {
  private static final int CAPACITY = 128;

  private final Store store;
  private final Toucher toucher = new Toucher();
  private final int[] databases = new int[CAPACITY];
  private final long[] hashes = new long[CAPACITY];
  private final Slice[] names = new Slice[CAPACITY];
  private final Storage[] storages = new Storage[CAPACITY];
  private final int[] versions = new int[CAPACITY];
  private final long[] homes = new long[CAPACITY];
  private final int[] tables = new int[CAPACITY];
  private final int[] refs = new int[CAPACITY];
  private final int[] ropes = new int[CAPACITY];
  private final Span record = new Span();
  private final MemberPrefetcher members = new MemberPrefetcher(CAPACITY, toucher);
  private int count;
  private boolean lastKeyNoted;

  public Prefetcher(Store store) {
    this.store = store;
  }

  /** Notes a key. Beyond what a processor's cache would keep, keys are ignored. */
  public void add(int database, Slice name) {
    boolean repeated =
        count > 0 && hashes[count - 1] == name.hash() && databases[count - 1] == database;
    lastKeyNoted = repeated || count < CAPACITY;
    if (lastKeyNoted && !repeated) {
      databases[count] = database;
      names[count] = name;
      hashes[count++] = name.hash();
    }
  }

  /** Notes a field or member that will be looked up in the key just added. */
  public void addMember(Slice name) {
    if (lastKeyNoted) {
      members.add(count - 1, name, false, Double.NaN);
    }
  }

  /**
   * Notes places in the sorted set just added: the one that a member will leave, unless null, and
   * the one that a score leads to, unless NaN.
   */
  public void addPlaces(@Nullable Slice member, double score) {
    if (lastKeyNoted) {
      members.add(count - 1, member, true, score);
    }
  }

  @SuppressWarnings("AssertionFailureIgnored")
  public void run() {
    try {
      if (count > 1 || members.count() > 1) {
        touchBuckets();
        touchRecords();
        touchLongStrings();
        touchMembers();
      }
    } catch (IndexOutOfBoundsException | AssertionError raced) {
      toucher.touch(); // another thread changed a table under us
    }
    count = 0;
    lastKeyNoted = false;
    members.clear();
  }

  /** The tables that lead to an address can miss the cache too, so each step has its own loop. */
  private void touchBuckets() {
    for (int i = 0; i < count; i++) {
      Shard shard = store.shard((int) hashes[i] & (store.shardCount() - 1));
      storages[i] = shard.storage;
      HashIndex index = shard.storage.index;
      versions[i] = index.version();
      VarHandle.acquireFence();
      int table = shard.table(databases[i]);
      tables[i] = table;
      homes[i] = table == 0 ? 0 : index.home(table, hashes[i]);
    }
    for (int i = 0; i < count; i++) {
      if (homes[i] != 0) {
        storages[i].index.prefetch(tables[i], homes[i], toucher);
      }
    }
    toucher.touch();
  }

  private void touchRecords() {
    int absent = 0;
    for (int i = 0; i < count; i++) {
      Storage storage = storages[i];
      long slot = homes[i] == 0 ? 0 : storage.index.likelySlot(tables[i], homes[i], hashes[i]);
      refs[i] = slot == 0 ? 0 : storage.index.ref(slot);
      if (refs[i] != 0) {
        names[i].setHint(HashIndex.stamp(tables[i], versions[i]), slot);
      } else if (homes[i] != 0) {
        storage.index.prefetchForInsert(homes[i], toucher);
        absent++;
      }
    }
    for (int i = 0; i < count; i++) {
      if (refs[i] != 0) {
        toucher.addSlot(storages[i].records, refs[i]);
      }
    }
    int perShard = absent / store.shardCount();
    for (int number = 0; perShard > 0 && number < store.shardCount(); number++) {
      store.shard(number).storage.records.prefetchHoles(perShard, toucher);
    }
    toucher.touch();
  }

  /** A long string is two more misses away. Looking for one is worth it where they abound. */
  private void touchLongStrings() {
    Storage sample = storages[0];
    if (sample.blocks.slabs().pageCount() < sample.records.pageCount()) {
      return;
    }
    for (int i = 0; i < count; i++) {
      Storage storage = storages[i];
      boolean isLong =
          refs[i] != 0
              && RecordView.largeKind(storage.records.open(refs[i], record)) == Kind.STRING;
      ropes[i] = isLong ? RecordView.head(record) : 0;
      if (isLong) {
        toucher.addBlock(storage.blocks, ropes[i], 0);
      }
    }
    toucher.touch();
    for (int i = 0; i < count; i++) {
      if (ropes[i] != 0) {
        storages[i].ropes.prefetch(ropes[i], toucher);
      }
    }
    toucher.touch();
  }

  private void touchMembers() {
    for (int member = 0; member < members.count(); ) {
      int key = members.keyOf(member);
      member = members.locate(member, storages[key], refs[key], versions[key]);
    }
    members.touch();
  }
}
