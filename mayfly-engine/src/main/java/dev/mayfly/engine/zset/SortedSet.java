package dev.mayfly.engine.zset;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.memory.Span;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.Storage;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A reusable handle on a sorted set, with a cursor; valid while the shard stays locked. Entries are
 * ordered by score, then by member as unsigned bytes. No score is NaN, and -0 is stored as 0.
 *
 * <p>{@link #find} and {@link #seek} put the cursor on an entry, and any change leaves it nowhere.
 * A missing key is an empty set: the first entry creates the key, and the last takes it along.
 */
public final class SortedSet {
  static final int MAX_PACKED_ENTRIES = 128;

  private final Leaf cursor = new Leaf();
  private final Run run = cursor.run;
  private final Tree tree = new Tree(cursor);
  private final Bound bound = new Bound();
  private final Slice memberCopy = new Slice();
  private @Nullable Storage storage;
  private @Nullable Key key;

  /** The tree's head, or 0 while the set is packed or empty. */
  private int head;

  private int size;

  /** The packed size of the entries that have been announced. */
  private long expectedBytes;

  /** The rank of the cursor, kept from {@link #seek} on. */
  private int walked;

  /** The key must be missing or hold a sorted set. */
  public SortedSet open(Key key) {
    this.key = key;
    this.storage = key.storage();
    head = 0;
    expectedBytes = 0;
    if (!key.exists()) {
      size = 0;
    } else if (key.isLarge()) {
      openTree(key.head());
    } else {
      size = run.open(key.value(), 0, key.storage().ropes).count();
    }
    return this;
  }

  public int size() {
    return size;
  }

  /** Puts the cursor on a member, and says whether it is there. */
  public boolean find(Slice member) {
    if (head != 0) {
      return tree.find(member);
    }
    int mark = markOf(member);
    int position = -1;
    if (size > 0) {
      do {
        position = run.findMark(mark, position + 1);
      } while (position >= 0 && !run.holds(position, member));
    }
    cursor.position = position;
    return position >= 0;
  }

  /** Puts the cursor on the entry that has {@code rank} entries before it, which must exist. */
  public void seek(int rank) {
    walked = rank;
    if (head != 0) {
      tree.seek(rank);
    } else {
      cursor.position = rank;
    }
  }

  /** After {@link #seek}, moves the cursor up (1) or down (-1), or off the end of the set. */
  public void step(int direction) {
    walked += direction;
    cursor.position += direction;
    if ((cursor.position < 0 || cursor.position >= run.count()) && walked >= 0 && walked < size) {
      tree.cross(direction, walked);
    }
  }

  public double score() {
    return run.score(cursor.position);
  }

  /** The member at the cursor, in a view that the next call reuses. */
  public Bytes member() {
    return run.member(cursor.position);
  }

  /** The member at the cursor, in a slice that outlives changes until the next call. */
  public Slice copyMember() {
    return memberCopy.load(member());
  }

  public int rank() {
    return head != 0 ? tree.rank() : cursor.position;
  }

  /** How many entries have a lower score, or with {@code orEqual} no higher one. */
  public int countBelow(double score, boolean orEqual) {
    if (score == (orEqual ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY)) {
      return orEqual ? size : 0;
    }
    return countBefore(bound.set(score, null, orEqual));
  }

  /** The same by member, which means something only if the members rise with the scores. */
  public int countBelow(Slice member, boolean orEqual) {
    return countBefore(bound.set(Double.NaN, member, orEqual));
  }

  /** Visits every entry in order. The visitor must leave this handle and its set alone. */
  public void forEach(ObjDoubleConsumer<Bytes> visitor) {
    if (size > 0) {
      for (seek(0); walked < size; step(1)) {
        visitor.accept(member(), score());
      }
    }
  }

  /**
   * Picks about {@code wanted} entries from a position on, or all of a packed set, and returns the
   * next position. A scan runs from 0 to {@link Walker#END}, and meets every member that stays in
   * the set.
   */
  public long startScan(long position, long wanted) {
    cursor.position = -1;
    return head == 0 ? Walker.END : tree.startScan(position, wanted);
  }

  /** Puts the cursor on the next picked entry, if there is one. */
  public boolean nextScanned() {
    return head == 0 ? ++cursor.position < size : tree.nextScanned();
  }

  /**
   * Adds one or more new members, and empties their batch. A set that is built from nothing in this
   * way, and in no other, may be read in order or {@linkplain #moveTo moved}, but not searched: it
   * gets its index when it moves.
   */
  public void insertAll(Batch batch) {
    batch.sort();
    if (head == 0 && (size > 0 || !tryPack(batch))) {
      unpack(copyToTree(storage()).head());
    }
    if (head != 0) {
      tree.insertAll(batch);
    }
    size += batch.size();
    batch.clear();
  }

  /** Makes a result that is not empty the value of another key, and deletes its own. */
  public void moveTo(Key destination) {
    Key key = requireNonNull(this.key);
    if (head != 0) {
      tree.ensureIndex(size);
      destination.moveFrom(key);
    } else {
      int length = run.length();
      destination.store(Kind.ZSET, length, Key.NO_DEADLINE).write(0, key.value(), 0, length);
      key.delete();
    }
  }

  /** Announces an entry of a key that is still missing, so that its record is sized just once. */
  public void expect(Slice member, double score) {
    expectedBytes += Run.bytesFor(member, score);
  }

  /** Promises that the missing key is about to get so many entries. It only saves time. */
  public void expectCount(int entries) {
    if (entries > MAX_PACKED_ENTRIES) {
      unpack(copyToIndexedTree(storage(), entries));
    }
  }

  /** Adds a member or changes its score, and says whether it is new. */
  public boolean put(Slice member, double score) {
    if (find(member)) {
      rescoreFound(member, score);
      return false;
    }
    insert(member, score);
    return true;
  }

  /** Adds a member that is not in the set. */
  public void insert(Slice member, double score) {
    if (head == 0 && !fitsPacked(member, score)) {
      unpack(copyToIndexedTree(storage(), size));
    }
    if (head != 0) {
      tree.insert(member, score);
    } else {
      int needed = packedLength() + Run.bytesFor(member, score);
      if (size == 0 || needed > run.capacity()) {
        resizePacked(Math.clamp(Run.EMPTY_BYTES + expectedBytes, needed, Key.MAX_PACKED_BYTES));
      }
      run.insert(run.countBefore(bound.set(score, member, false)), markOf(member), member, score);
    }
    size++;
  }

  /** Changes the score of the member that {@link #find} has just found. */
  public void rescoreFound(Slice member, double score) {
    if (score == score() || run.tryRescore(cursor.position, score)) {
      return;
    }
    if (head != 0) {
      tree.moveFound(member, score);
    } else {
      run.remove(cursor.position, 1);
      size--;
      insert(member, score);
    }
  }

  public boolean remove(Slice member) {
    if (!find(member)) {
      return false;
    }
    if (head == 0 || size == 1) {
      removeRange(cursor.position, 1);
    } else {
      tree.removeFound(member);
      size--;
    }
    return true;
  }

  /** Removes one or more entries that exist, from {@code rank} up. */
  public void removeRange(int rank, int entries) {
    size -= entries;
    if (size == 0) {
      requireNonNull(key).delete();
      head = 0;
    } else if (head != 0) {
      tree.removeRange(rank, entries);
    } else {
      run.remove(rank, entries);
      resizePacked(run.length());
    }
  }

  /** Opens a tree for reading, without its key. */
  SortedSet openTree(Storage storage, int head) {
    this.storage = storage;
    openTree(head);
    return this;
  }

  /** A new tree with the same entries, and room in its index for so many. */
  int copyToIndexedTree(Storage target, int expectedEntries) {
    return copyToTree(target).ensureIndex(expectedEntries).head();
  }

  private Tree copyToTree(Storage target) {
    Tree filled = new Tree(new Leaf()).create(target);
    Slice moved = new Slice();
    forEach((member, score) -> filled.insert(moved.load(member), score));
    return filled;
  }

  private void openTree(int head) {
    this.head = head;
    this.size = tree.open(storage(), head).size();
  }

  private int countBefore(Bound bound) {
    if (head == 0) {
      return size == 0 ? 0 : run.countBefore(bound);
    }
    tree.seek(bound);
    return tree.rank();
  }

  private boolean fitsPacked(Slice member, double score) {
    return size < MAX_PACKED_ENTRIES
        && !Run.isLong(member)
        && packedLength() + Run.bytesFor(member, score) <= Key.MAX_PACKED_BYTES;
  }

  /** Fills the empty set with a sorted batch, if that fits in a record. */
  private boolean tryPack(Batch batch) {
    int bytes = 0;
    for (int i = 0; i < batch.size(); i++) {
      bytes += batch.runBytes(i);
      if (i == MAX_PACKED_ENTRIES
          || Run.isLong(batch.member(i))
          || Run.EMPTY_BYTES + bytes > Key.MAX_PACKED_BYTES) {
        return false;
      }
    }
    resizePacked(Run.EMPTY_BYTES + bytes);
    run.fill(batch, 0, batch.size(), bytes);
    for (int i = 0; i < batch.size(); i++) {
      run.setMark(i, markOf(batch.member(i)));
    }
    return true;
  }

  private int packedLength() {
    return size == 0 ? Run.EMPTY_BYTES : run.length();
  }

  private void resizePacked(int length) {
    Key key = requireNonNull(this.key);
    Span value = key.exists() ? key.resize(length) : key.store(Kind.ZSET, length, Key.NO_DEADLINE);
    if (size == 0) {
      Run.format(value, 0);
    }
    run.open(value, 0, storage().ropes);
  }

  private void unpack(int large) {
    Key key = requireNonNull(this.key);
    if (key.exists()) {
      key.setHead(large);
    } else {
      key.storeLarge(Kind.ZSET, large, Key.NO_DEADLINE);
    }
    openTree(large);
  }

  private static int markOf(Slice member) {
    return (int) member.hash() & 0xFF;
  }

  private Storage storage() {
    return requireNonNull(storage);
  }
}
