package dev.mayfly.engine.stream;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.record.Storage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of a stream. A stream is always a large value, and outlives its last entry. Views
 * and IDs that it hands out are its own, and the next such call reuses them.
 *
 * <pre>
 * head:  | {@link Entries} (24) | last ID (16) | greatest deleted ID (16) | entries added (8) | groups, or 0 (4) |
 * </pre>
 */
public final class StreamValue {
  public static final int DEFAULT_NODE_ENTRIES = 100;

  private static final int LAST_ID = Entries.HEAD_BYTES;
  private static final int MAX_DELETED_ID = LAST_ID + StreamId.BYTES;
  private static final int ENTRIES_ADDED = MAX_DELETED_ID + StreamId.BYTES;
  private static final int GROUPS = ENTRIES_ADDED + Long.BYTES;
  private static final int HEAD_BYTES = GROUPS + Integer.BYTES;
  private static final int EMPTY_FOOTPRINT = 88;
  private static final int BYTES_PER_STEP = 1 << 20;
  private static final int GROUP_STEPS = 32;

  private final Entries entries;
  private final Roster groups;
  private final Group group;
  private final StreamId firstId = new StreamId();
  private final StreamId lastId = new StreamId();
  private final StreamId maxDeletedId = new StreamId();
  private Storage storage;
  private Blocks blocks;
  private int head;

  /** {@code storage} may be that of any shard. */
  public StreamValue(Storage storage) {
    this.storage = storage;
    this.blocks = storage.blocks;
    this.entries = new Entries(storage);
    this.groups = new Roster(storage);
    this.group = new Group(this, storage);
  }

  /** Views the stream at a key, first creating it if the key does not exist. */
  public StreamValue open(Key key) {
    if (!key.exists()) {
      key.storeLarge(Kind.STREAM, create(key.storage().blocks), Key.NO_DEADLINE);
    }
    return open(key.storage(), key.head());
  }

  static int create(Blocks blocks) {
    int head = blocks.allocate(HEAD_BYTES);
    blocks.fill(head, 0, HEAD_BYTES, 0);
    Entries.create(blocks, head);
    return head;
  }

  StreamValue open(Storage storage, int head) {
    this.storage = storage;
    this.blocks = storage.blocks;
    this.head = head;
    entries.open(storage, head);
    return this;
  }

  public Entries entries() {
    return entries;
  }

  public long length() {
    return entries.length();
  }

  /** The ID of the first entry, or 0-0 if there is none. Moves the cursor. */
  public StreamId firstId() {
    return entries.first() ? firstId.set(entries.id()) : firstId.setLeast();
  }

  /** The ID that a new entry must exceed. */
  public StreamId lastId() {
    return lastId.load(blocks, head, LAST_ID);
  }

  /** The greatest ID that {@link #delete} has removed. */
  public StreamId maxDeletedId() {
    return maxDeletedId.load(blocks, head, MAX_DELETED_ID);
  }

  public long entriesAdded() {
    return blocks.getLong(head, ENTRIES_ADDED);
  }

  /** Sets what the stream remembers of its past. */
  public void setHistory(StreamId lastId, StreamId maxDeletedId, long entriesAdded) {
    lastId.store(blocks, head, LAST_ID);
    maxDeletedId.store(blocks, head, MAX_DELETED_ID);
    blocks.putLong(head, ENTRIES_ADDED, entriesAdded);
  }

  /** Finds the ID for an entry that is added at this time, and says whether there is one left. */
  public boolean nextId(long nowMillis, StreamId into) {
    if (Long.compareUnsigned(nowMillis, into.set(lastId()).millis()) <= 0) {
      return into.increment();
    }
    into.set(nowMillis, 0);
    return true;
  }

  /**
   * Adds an entry whose ID is after {@link #lastId}.
   *
   * @param nodeEntries the most entries in a node, which is the unit of approximate trimming
   */
  public void append(StreamId id, Fields fields, int nodeEntries) {
    entries.append(id, fields, nodeEntries);
    id.store(blocks, head, LAST_ID);
    blocks.putLong(head, ENTRIES_ADDED, entriesAdded() + 1);
  }

  /** Removes an entry, and says whether it was there. */
  public boolean delete(StreamId id) {
    if (!entries.find(id)) {
      return false;
    }
    entries.remove(1);
    if (id.isAfter(maxDeletedId())) {
      id.store(blocks, head, MAX_DELETED_ID);
    }
    return true;
  }

  public long groupCount() {
    return hasRoster() ? groups().size() : 0;
  }

  public @Nullable Group group(Slice name) {
    int handle = hasRoster() ? groups().find(name) : 0;
    return handle == 0 ? null : group.open(storage, handle);
  }

  /** Adds a group that is not there. */
  public Group addGroup(Slice name, StreamId lastId, long entriesRead) {
    if (!hasRoster()) {
      blocks.putInt(head, GROUPS, IdTree.create(blocks));
    }
    int handle = groups().add(name, Group.BYTES);
    Group.create(blocks, handle);
    group.open(storage, handle).setPosition(lastId, entriesRead);
    return group;
  }

  public void removeGroup(Group removed) {
    boolean gone = false;
    while (!gone) {
      gone = freeSomeOf(removed);
    }
  }

  /** Shows the groups in the order of their names. */
  public void forEachGroup(Consumer<Group> visitor) {
    if (hasRoster()) {
      for (int handle : groups().sorted()) {
        visitor.accept(group.open(storage, handle));
      }
    }
  }

  /** Whether an entry at or after this ID has been removed, and so cannot be counted off. */
  boolean hasDeletionsFrom(StreamId id) {
    return length() > 0 && !maxDeletedId().isLeast() && !id.isAfter(maxDeletedId);
  }

  /** How many entries had been added up to an ID, or {@link Group#UNKNOWN}. */
  public long entriesUpTo(StreamId id, StreamId firstId) {
    int order = id.order(lastId());
    if (entriesAdded() == 0 || order == 0 || (order < 0 && length() == 0)) {
      return entriesAdded();
    }
    boolean hasGaps =
        !maxDeletedId().isBefore(firstId) || (!id.isLeast() && id.isBefore(maxDeletedId));
    if (order > 0 || id.isAfter(firstId) || hasGaps) {
      return Group.UNKNOWN;
    }
    return entriesAdded() - length() + (id.isAt(firstId) ? 1 : 0);
  }

  long footprint() {
    long[] total = {EMPTY_FOOTPRINT + entries.bytes()};
    forEachGroup(each -> total[0] += each.footprint());
    return total[0];
  }

  void copyFrom(StreamValue source) {
    entries.copyFrom(source.entries);
    setHistory(source.lastId(), source.maxDeletedId(), source.entriesAdded());
    source.forEachGroup(
        original ->
            addGroup(original.name(), original.lastId(), original.entriesRead())
                .copyFrom(original));
  }

  /** Takes a step of freeing the stream, and says whether it is gone. */
  boolean freeSome() {
    long enough = entries.bytes() - BYTES_PER_STEP;
    entries.trimToBytes(enough > 0 ? enough : Long.MIN_VALUE);
    for (int step = 0; step < GROUP_STEPS && groupCount() > 0; step++) {
      freeSomeOf(group.open(storage, groups().any()));
    }
    if (length() > 0 || groupCount() > 0) {
      return false;
    }
    if (hasRoster()) {
      groups().free();
    }
    entries.free();
    blocks.free(head);
    return true;
  }

  Roster groups() {
    return groups.open(storage, blocks.getInt(head, GROUPS));
  }

  private boolean freeSomeOf(Group removed) {
    boolean gone = removed.freeSome();
    if (gone) {
      groups().remove(removed.handle());
    }
    return gone;
  }

  private boolean hasRoster() {
    return blocks.getInt(head, GROUPS) != 0;
  }
}
