package dev.mayfly.engine;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.evict.Evictor;
import dev.mayfly.engine.memory.SystemMemory;
import dev.mayfly.engine.string.Strings;
import java.util.ArrayList;
import java.util.List;

/** A store whose locks the test holds and whose clock it moves. Closing audits it. */
public final class TestStore implements AutoCloseable, Observer {
  public final Store store;
  public final Accessor accessor;
  public final Evictor evictor;
  public final Databases databases;
  public final List<String> expired = new ArrayList<>();
  public final List<String> expiredFields = new ArrayList<>();
  public final List<String> evicted = new ArrayList<>();
  public final List<String> saved = new ArrayList<>();
  public long nowMillis = 1_800_000_000_000L;
  private final Caretaker caretaker;

  public TestStore(int shards) {
    this(shards, SystemMemory.open());
  }

  public TestStore(int shards, SystemMemory memory) {
    store = new Store(shards, 4, memory, shard -> {});
    accessor = new Accessor(store, this);
    evictor = new Evictor(accessor);
    databases = new Databases(accessor);
    caretaker = new Caretaker(accessor, evictor, store.allShards());
    lock();
  }

  /** One shard, on a system that gives the first 64 MB and no more. */
  public static TestStore starved() {
    SystemMemory real = SystemMemory.open();
    SystemMemory oneRegion =
        new SystemMemory() {
          private int calls;

          @Override
          public long reserve(long bytes) {
            return calls++ == 0 ? real.reserve(bytes) : 0;
          }

          @Override
          public void preferHugePages(long address, long bytes) {}

          @Override
          public void release(long address, long bytes) {}

          @Override
          public void close() {
            real.close();
          }
        };
    return new TestStore(1, oneRegion);
  }

  public Key write(String name) {
    return open(0, name, Intent.WRITE);
  }

  public Key read(String name) {
    return open(0, name, Intent.READ);
  }

  public Key open(int database, String name, Intent intent) {
    return accessor.open(accessor.newKey(), database, Slice.of(name), intent);
  }

  /** Writes a string as the server would, after making room, and says whether there was any. */
  public boolean admit(String name, int bytes, long deadlineMillis) {
    accessor.unlock();
    Evictor.Room room;
    do {
      room = evictor.makeRoom(name.length() + bytes, nowMillis);
    } while (room == Evictor.Room.LATER);
    lock();
    if (room == Evictor.Room.READY) {
      Strings.set(write(name), Slice.of(new byte[bytes]), deadlineMillis);
    }
    return room == Evictor.Room.READY;
  }

  /** Moves the clock, and does no background work. */
  public void advance(long millis) {
    accessor.unlock();
    nowMillis += millis;
    lock();
  }

  /** Does all background work: expiry, garbage, the limit, compaction. */
  public void settle() {
    accessor.unlock();
    caretaker.catchUp(nowMillis);
    lock();
  }

  /** Moves as many records and blocks as possible. */
  public void compact() {
    for (int shard = 0; shard < store.shardCount(); shard++) {
      boolean moved = true;
      while (moved) {
        moved = store.shard(shard).compact(1);
      }
    }
  }

  @Override
  public void beforeChange(Key key) {
    saved.add(key.name().toString());
  }

  @Override
  public void removing(Key key, Removal cause) {
    (cause == Removal.EXPIRED ? expired : evicted).add(key.name().toString());
  }

  @Override
  public void removingField(Key key, Slice field) {
    expiredFields.add(field.toString());
  }

  @Override
  public void close() {
    try (store) {
      Audit audit = new Audit(accessor);
      audit.checkInvariants();
      audit.emptyAndCheckForLeaks();
    }
  }

  private void lock() {
    accessor.lock(store.allShards(), nowMillis);
  }
}
