package dev.mayfly.engine.stream;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.record.Storage;
import java.util.OptionalLong;

/**
 * A reusable view of a consumer group.
 *
 * <pre>
 * | roster's (4) | pending (4) | consumers (4) | last delivered ID (16) | entries read (8) |
 * </pre>
 */
public final class Group {
  /** A count of entries that deletions have made unknowable. */
  public static final long UNKNOWN = -1;

  private static final int PENDING = Roster.FIELDS;
  private static final int CONSUMERS = PENDING + Integer.BYTES;
  private static final int LAST_ID = CONSUMERS + Integer.BYTES;
  private static final int ENTRIES_READ = LAST_ID + StreamId.BYTES;
  static final int BYTES = ENTRIES_READ + Long.BYTES;

  private static final int LEAVES_PER_STEP = 16;
  private static final int TYPICAL_PENDING_BYTES = 56;
  private static final int TYPICAL_MEMBER_BYTES = 128;

  private final StreamValue stream;
  private final Consumers consumers;
  private final Pending pending;
  private final StreamId lastId = new StreamId();
  private Blocks blocks;
  private int handle;

  Group(StreamValue stream, Storage storage) {
    this.stream = stream;
    this.blocks = storage.blocks;
    this.consumers = new Consumers(storage);
    this.pending = new Pending(blocks, consumers);
  }

  /** Fills in a group of zeros. */
  static void create(Blocks blocks, int handle) {
    blocks.putInt(handle, PENDING, IdTree.create(blocks));
    blocks.putInt(handle, CONSUMERS, IdTree.create(blocks));
  }

  Group open(Storage storage, int handle) {
    this.blocks = storage.blocks;
    this.handle = handle;
    consumers.open(storage, blocks.getInt(handle, CONSUMERS));
    pending.tree.open(blocks, blocks.getInt(handle, PENDING));
    return this;
  }

  int handle() {
    return handle;
  }

  /** The name, in a slice that the next call reuses. */
  public Slice name() {
    return stream.groups().name(handle);
  }

  public Consumers consumers() {
    return consumers;
  }

  public Pending pending() {
    return pending;
  }

  /** The ID up to which entries have been delivered, which the next call overwrites. */
  public StreamId lastId() {
    return lastId.load(blocks, handle, LAST_ID);
  }

  /** How many entries had been added up to {@link #lastId}, or {@link #UNKNOWN}. */
  public long entriesRead() {
    return blocks.getLong(handle, ENTRIES_READ);
  }

  public void setPosition(StreamId id, long entriesRead) {
    id.store(blocks, handle, LAST_ID);
    blocks.putLong(handle, ENTRIES_READ, entriesRead);
  }

  /**
   * Notes the delivery of the entry that follows {@link #lastId}.
   *
   * @param firstId the stream's, since finding it would move the cursor
   */
  public void advanceTo(StreamId id, StreamId firstId) {
    boolean missedNone = isCounting() && !lastId().isBefore(firstId);
    setPosition(id, missedNone ? entriesRead() + 1 : stream.entriesUpTo(id, firstId));
  }

  /** How many entries the group has yet to deliver, if that is known. Moves the cursor. */
  public OptionalLong lag() {
    if (stream.entriesAdded() == 0) {
      return OptionalLong.of(0);
    }
    long read = isCounting() ? entriesRead() : stream.entriesUpTo(lastId(), stream.firstId());
    return read == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(stream.entriesAdded() - read);
  }

  /** Removes a consumer and its pending entries, and says how many it had. */
  public long removeConsumer(int consumer) {
    IdTree owned = consumers.pending(consumer);
    long count = owned.size();
    for (boolean more = owned.first(); more; more = owned.next()) {
      pending.tree.find(owned.id());
      pending.tree.remove();
    }
    owned.freeSome(Integer.MAX_VALUE);
    consumers.roster.remove(consumer);
    return count;
  }

  long footprint() {
    return pending.size() * TYPICAL_PENDING_BYTES + (1 + consumers.size()) * TYPICAL_MEMBER_BYTES;
  }

  /** Takes copies of another group's consumers and pending entries, having none. */
  void copyFrom(Group source) {
    Consumers originals = source.consumers;
    for (int original : originals.sorted()) {
      int consumer = consumers.add(originals.name(original), originals.seenMillis(original));
      consumers.setActive(consumer, originals.activeMillis(original));
      Pending from = source.pending;
      for (boolean more = from.ceiling(new StreamId(), original);
          more;
          more = from.next(original)) {
        pending.deliver(from.id(), consumer, from.deliveredMillis(), from.deliveries());
      }
    }
  }

  /** Takes a small step of freeing the content, and says whether only the group's block is left. */
  boolean freeSome() {
    int consumer = consumers.roster.any();
    if (consumer != 0) {
      if (consumers.pending(consumer).freeSome(LEAVES_PER_STEP)) {
        consumers.roster.remove(consumer);
      }
      return false;
    }
    boolean gone = pending.tree.freeSome(LEAVES_PER_STEP);
    if (gone) {
      consumers.roster.free();
    }
    return gone;
  }

  /** Whether the count of entries read holds, because nothing after them has been deleted. */
  private boolean isCounting() {
    return entriesRead() != UNKNOWN && !stream.hasDeletionsFrom(lastId());
  }
}
