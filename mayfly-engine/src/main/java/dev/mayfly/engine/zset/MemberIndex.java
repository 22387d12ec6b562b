package dev.mayfly.engine.zset;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.HashIndex;
import dev.mayfly.engine.index.Resolver;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.member.RefQueue;
import dev.mayfly.engine.memory.Toucher;
import dev.mayfly.engine.record.Storage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hash table that leads from a large set's members to their places in its leaves. A set that is
 * being built may go without one, and its table is then 0.
 */
final class MemberIndex implements Resolver {
  /** Holds the slot of a member that is between leaves. No entry has it, as 0 is no leaf. */
  private static final int IN_TRANSIT = 1;

  private final Leaf cursor;
  private final Leaf probe = new Leaf();
  private final Toucher toucher;
  private final RefQueue scanned = new RefQueue();
  private final long[] hashes = new long[Leaf.MAX_ENTRIES];
  private final long[] slots = new long[Leaf.MAX_ENTRIES];
  private @Nullable Storage storage;
  private int table;
  private long foundSlot;

  /** Whether the set is too large to stay in the processor's cache. */
  private boolean cold;

  /** References whose leaves the index has prefetched, so that their entries can be next. */
  private int[] announced = {};

  private int announcedCount;

  MemberIndex(Leaf cursor, Toucher toucher) {
    this.cursor = cursor;
    this.toucher = toucher;
  }

  void open(Storage storage, int table, boolean cold) {
    this.cold = cold;
    this.storage = storage;
    this.table = table;
    announcedCount = 0;
  }

  /** Puts the cursor on a member, if it is there. */
  boolean find(Slice member) {
    foundSlot = index().find(table, member, this);
    return foundSlot != 0;
  }

  void add(Slice member, int ref) {
    if (table != 0) {
      index().insert(table, member.hash(), ref, HashIndex.NEVER, this);
    }
  }

  void addAll(Leaf leaf) {
    int entries = leaf.run.count();
    prefetchBuckets(leaf, 0, entries);
    for (int i = 0; i < entries; i++) {
      index().insert(table, hashes[i], leaf.ref(i), HashIndex.NEVER, this);
    }
  }

  void removeFound(Slice member) {
    index().remove(table, foundSlot, member.hash(), this);
  }

  /** Keeps the slot of the member last found, whose reference another entry may be given now. */
  void suspendFound() {
    redirectFound(IN_TRANSIT);
  }

  void redirectFound(int ref) {
    index().replace(foundSlot, ref);
  }

  /** Removes entries that are still in their leaf. */
  void remove(Leaf leaf, int from, int entries) {
    prefetchBuckets(leaf, from, entries);
    for (int i = 0; i < entries; i++) {
      index().remove(table, index().slotOf(table, hashes[i], leaf.ref(from + i)), hashes[i], this);
    }
  }

  /** Notes the slots of entries that are about to go to another leaf. */
  void departing(Leaf leaf, int from, int entries) {
    if (table == 0) {
      return;
    }
    prefetchBuckets(leaf, from, entries);
    for (int i = 0; i < entries; i++) {
      slots[i] = index().slotOf(table, hashes[i], leaf.ref(from + i));
    }
  }

  void arrived(Leaf leaf, int from, int entries) {
    for (int i = 0; i < entries && table != 0; i++) {
      index().replace(slots[i], leaf.ref(from + i));
    }
  }

  /** Picks about {@code wanted} members from a position on, and returns the next position. */
  long startScan(long position, long wanted) {
    long next = scanned.scan(storage(), table, position, wanted, this);
    prefetchAnnounced();
    return next;
  }

  /** Puts the cursor on the next picked member, if there is one. */
  boolean nextScanned() {
    int ref = scanned.next();
    if (ref != 0) {
      cursor.standOn(storage(), ref);
    }
    return ref != 0;
  }

  /** Frees a part of the table, and says whether all of it is gone. */
  boolean dismantle() {
    cold = false; // the entries will not be read
    return index().dismantle(table, this, ref -> {});
  }

  @Override
  public boolean matches(int ref, Slice member) {
    return cursor.standOn(storage(), ref).run.holds(cursor.position, member);
  }

  @Override
  public long hashOf(int ref) {
    prefetchAnnounced();
    return probe.standOn(storage(), ref).run.hash(probe.position);
  }

  @Override
  public long dueOf(int ref) {
    return HashIndex.NEVER;
  }

  @Override
  public void prefetch(int ref, Toucher toucher) {
    if (!cold) {
      return;
    }
    if (announcedCount == Walker.MAX_GATHERED) {
      prefetchAnnounced();
    } else if (announcedCount == announced.length) {
      announced = Arrays.copyOf(announced, 2 * announcedCount + Leaf.MAX_ENTRIES);
    }
    announced[announcedCount++] = ref;
    Leaf.prefetchHead(storage().blocks, Leaf.leafOf(ref), toucher);
  }

  private void prefetchAnnounced() {
    if (announcedCount == 0) {
      return;
    }
    for (int i = 0; i < announcedCount; i++) {
      Leaf.prefetchEntry(storage().blocks, announced[i], toucher);
    }
    announcedCount = 0;
    toucher.touch();
  }

  private void prefetchBuckets(Leaf leaf, int from, int entries) {
    for (int i = 0; i < entries; i++) {
      hashes[i] = leaf.run.hash(from + i);
      if (cold) {
        index().prefetch(table, index().home(table, hashes[i]), toucher);
      }
    }
    toucher.touch();
  }

  private HashIndex index() {
    return storage().index;
  }

  private Storage storage() {
    return requireNonNull(storage);
  }
}
