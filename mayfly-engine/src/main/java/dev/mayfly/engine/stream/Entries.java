package dev.mayfly.engine.stream;

import dev.mayfly.engine.memory.Blocks;
import dev.mayfly.engine.record.Storage;

/**
 * A reusable view of a stream's entries, with a cursor that is valid until they change. They lie in
 * {@link Node nodes}, none of them empty, which an {@link IdTree} finds by their first IDs.
 *
 * <pre>
 * | length (8) | bytes (8) | tree (4) | the node that takes new entries, or 0 (4) |
 * </pre>
 */
public final class Entries {
  static final int HEAD_BYTES = 24;

  private static final int LENGTH = 0;
  private static final int BYTES = 8;
  private static final int TREE = 16;
  private static final int TAIL = 20;

  private final IdTree tree;
  private final Node node;
  private Storage storage;
  private Blocks blocks;
  private int head;
  private int index;

  Entries(Storage storage) {
    this.storage = storage;
    this.blocks = storage.blocks;
    this.tree = new IdTree(blocks, Integer.BYTES);
    this.node = new Node(storage);
  }

  /** Fills in a head of zeros. */
  static void create(Blocks blocks, int head) {
    blocks.putInt(head, TREE, IdTree.create(blocks));
  }

  void open(Storage storage, int head) {
    this.storage = storage;
    this.blocks = storage.blocks;
    this.head = head;
    tree.open(blocks, blocks.getInt(head, TREE));
  }

  public long length() {
    return blocks.getLong(head, LENGTH);
  }

  /** The memory that the entries take. */
  public long bytes() {
    return blocks.getLong(head, BYTES);
  }

  public long nodes() {
    return tree.size();
  }

  public boolean first() {
    return tree.first() && enterNode(1);
  }

  public boolean last() {
    return tree.last() && enterNode(-1);
  }

  /** Goes to the first entry that is not before {@code wanted}. */
  public boolean ceiling(StreamId wanted) {
    if (!tree.floor(wanted)) {
      return first();
    }
    index = openNode().countBefore(wanted) - 1;
    return next();
  }

  /** Goes to the last entry that is not after {@code wanted}. */
  public boolean floor(StreamId wanted) {
    if (!tree.floor(wanted)) {
      return false;
    }
    index = openNode().countBefore(wanted);
    return (index < node.live() && id().isAt(wanted)) || previous();
  }

  public boolean find(StreamId wanted) {
    return ceiling(wanted) && id().isAt(wanted);
  }

  public boolean next() {
    return ++index < node.live() || (tree.next() && enterNode(1));
  }

  public boolean previous() {
    return --index >= 0 || (tree.previous() && enterNode(-1));
  }

  /** The ID at the cursor, which must not be changed. The next move overwrites it. */
  public StreamId id() {
    return node.id(index);
  }

  /** The fields at the cursor, which the next call overwrites. */
  public Fields fields() {
    return node.fields(index);
  }

  /**
   * Removes the oldest entries until {@code maxLength} are left, and says how many.
   *
   * @param wholeNodes whether to stop at a node that would only shrink
   * @param limit with {@code wholeNodes}, the most entries to remove
   */
  public long trimToLength(long maxLength, boolean wholeNodes, long limit) {
    long had = length();
    while (length() > maxLength && first()) {
      int surplus = (int) Math.min(node.live(), length() - maxLength);
      if (!trimNode(surplus, wholeNodes, limit - (had - length()))) {
        break;
      }
    }
    return had - length();
  }

  /** Removes the entries before an ID; otherwise like {@link #trimToLength}. */
  public long trimBefore(StreamId least, boolean wholeNodes, long limit) {
    long had = length();
    boolean more = true;
    while (more && first()) {
      more = trimNode(node.countBefore(least), wholeNodes, limit - (had - length()));
    }
    return had - length();
  }

  /**
   * Removes the oldest nodes until {@link #bytes} is within a limit; says how many entries went.
   */
  public long trimToBytes(long maxBytes) {
    long had = length();
    while (bytes() > maxBytes && first()) {
      remove(node.live());
    }
    return had - length();
  }

  void append(StreamId added, Fields content, int nodeEntries) {
    long before = blocks.allocatedBytes();
    int tail = blocks.getInt(head, TAIL);
    if (tail == 0) {
      startNode(added, 0);
    } else if (node.open(storage, tail).added() >= nodeEntries || !node.canTake(content)) {
      int expectedBytes = Math.min(Blocks.MAX_BYTES, node.usedBytes() * 9 / 8);
      node.seal();
      startNode(added, expectedBytes);
    }
    node.append(added, content);
    changed(1, before);
  }

  /** Removes entries of one node, from the cursor on. */
  void remove(int count) {
    long before = blocks.allocatedBytes();
    if (count < node.live()) {
      node.remove(index, count);
    } else {
      if (node.handle() == blocks.getInt(head, TAIL)) {
        blocks.putInt(head, TAIL, 0);
      }
      node.free();
      tree.remove();
    }
    changed(-count, before);
  }

  /** Takes copies of another stream's entries, having none. */
  void copyFrom(Entries source) {
    long before = blocks.allocatedBytes();
    for (boolean more = source.tree.first(); more; more = source.tree.next()) {
      addNode(source.tree.id(), node.copy(storage, source.openNode()));
    }
    changed(source.length(), before);
  }

  /** Frees what is left once the entries are gone. */
  void free() {
    tree.freeSome(0);
  }

  /** Removes the first entries of the cursor's node if it may, and says whether the node went. */
  private boolean trimNode(int count, boolean wholeNodes, long limit) {
    boolean whole = count == node.live();
    if (count == 0 || (wholeNodes && (!whole || count > limit))) {
      return false;
    }
    remove(count);
    return whole;
  }

  private void startNode(StreamId first, int capacity) {
    addNode(first, node.create(storage, first, capacity));
  }

  private void addNode(StreamId first, int handle) {
    tree.add(first);
    tree.putInt(0, handle);
    blocks.putInt(head, TAIL, handle);
  }

  private void changed(long entries, long allocatedBefore) {
    blocks.putLong(head, LENGTH, length() + entries);
    blocks.putLong(head, BYTES, bytes() + blocks.allocatedBytes() - allocatedBefore);
  }

  private boolean enterNode(int direction) {
    int live = openNode().live();
    index = direction > 0 ? 0 : live - 1;
    return true;
  }

  private Node openNode() {
    return node.open(storage, tree.getInt(0));
  }
}
