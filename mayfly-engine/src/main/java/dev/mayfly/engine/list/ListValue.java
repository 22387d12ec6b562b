package dev.mayfly.engine.list;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import java.util.function.Consumer;

/**
 * A reusable view of the list at a key, which holds a list or nothing. The first push creates the
 * key, and removing the last element deletes it.
 *
 * <p>A short list is one {@link Run} in its key's record; a longer one is a {@link LargeList}.
 * Pushes and pops take constant time, and reaching an index logarithmic time. The view has a
 * cursor, which is valid until the list changes.
 */
public final class ListValue {
  private static final int MAX_PACKED_BYTES = 1024;

  /** Far enough below the limit that a list near it does not keep changing form. */
  private static final int REPACKED_BYTES = 256;

  private final Run packed = new Run();
  private final LargeList large;
  private Key key;

  private Run cursorRun = packed;
  private int cursorRank;
  private int cursorOffset;
  private long expectedBytes;

  public ListValue(Key key) {
    this.key = key;
    this.large = new LargeList(key.storage());
  }

  public ListValue open(Key key) {
    this.key = key;
    expectedBytes = 0;
    return this;
  }

  public Key key() {
    return key;
  }

  public long size() {
    return !key.exists() ? 0 : key.isLarge() ? large().ring.size() : packed().count();
  }

  /** Announces an element of a key that is still missing, so that its record is sized just once. */
  public void expect(Slice element) {
    expectedBytes += Run.bytesFor(element);
  }

  public void push(End side, Slice element) {
    if (staysPacked(element)) {
      reserve(side, Run.bytesFor(element)).push(side, element, key.storage().ropes);
    } else {
      large().push(side, element);
    }
  }

  /** Adds an element so that it has this index, which is at most the size. */
  public void insert(long index, Slice element) {
    if (index == size()) {
      push(End.RIGHT, element);
    } else if (staysPacked(element)) {
      reserve(End.RIGHT, Run.bytesFor(element)).insert((int) index, element, key.storage().ropes);
    } else {
      large().insert(index, element);
    }
  }

  public void set(long index, Slice element) {
    if (staysPacked(element)) {
      reserve(End.RIGHT, Run.bytesFor(element));
      packed.replace(packed.offsetOf((int) index), element, key.storage().ropes);
    } else if (!large().replaceInNode(index, element)) {
      large.insert(index, element);
      large.removeAt(index + 1);
    }
    shrink();
  }

  /** Removes {@code count} elements, which the list must have, from one side. */
  public void drop(End side, long count) {
    if (count == 0) {
      return;
    }
    if (count == size()) {
      key.delete();
      return;
    }
    if (key.isLarge()) {
      large.drop(side, count);
    } else {
      packed.drop(side, (int) count, key.storage().ropes);
    }
    shrink();
  }

  /** Removes up to {@code limit} elements that equal {@code wanted}, and says how many. */
  public long removeEqual(Slice wanted, long limit, End from) {
    long removed =
        key.isLarge()
            ? large().removeEqual(wanted, limit, from)
            : packed().removeEqual(wanted, limit, from, key.storage().ropes);
    if (size() == 0) {
      key.delete();
    } else if (removed > 0) {
      shrink();
    }
    return removed;
  }

  /** Puts the cursor on an element that the list has. */
  public ListValue seek(long index) {
    long inRun = index;
    if (key.isLarge()) {
      cursorRank = large().ring.rankOf(index);
      inRun -= large.ring.firstIndex(cursorRank);
      cursorRun = large.run(cursorRank);
    } else {
      cursorRun = packed();
    }
    cursorOffset = cursorRun.offsetOf((int) inRun);
    return this;
  }

  /** Puts the cursor on the outermost element of a list that exists. */
  public ListValue seek(End side) {
    if (key.isLarge()) {
      cursorRank = large().outermost(side);
      cursorRun = large.run(cursorRank);
    } else {
      cursorRun = packed();
    }
    cursorOffset = side == End.LEFT ? cursorRun.start() : cursorRun.previous(cursorRun.end());
    return this;
  }

  /** Moves the cursor one element away from a side, and says whether there is one. */
  public boolean stepFrom(End side) {
    return side == End.LEFT ? stepRight() : stepLeft();
  }

  /** The element at the cursor, in a view that the next call reuses. */
  public Bytes element() {
    return cursorRun.element(cursorOffset, key.storage().ropes);
  }

  /** Whether the element at the cursor equals {@code wanted}. */
  public boolean matches(Slice wanted) {
    return cursorRun.matches(cursorOffset, wanted, key.storage().ropes);
  }

  /** Shows every element, from the left, in a view that is valid during the call. */
  public void forEach(Consumer<Bytes> visitor) {
    if (key.exists()) {
      seek(End.LEFT);
      do {
        visitor.accept(element());
      } while (stepRight());
    }
  }

  private boolean stepRight() {
    cursorOffset = cursorRun.next(cursorOffset);
    if (cursorOffset < cursorRun.end()) {
      return true;
    }
    if (cursorRun == packed || ++cursorRank == large.ring.nodes()) {
      return false;
    }
    cursorOffset = large.run(cursorRank).start();
    return true;
  }

  private boolean stepLeft() {
    if (cursorOffset == cursorRun.start()) {
      if (cursorRun == packed || --cursorRank < 0) {
        return false;
      }
      cursorOffset = large.run(cursorRank).end();
    }
    cursorOffset = cursorRun.previous(cursorOffset);
    return true;
  }

  /** Gives the list the form that it needs to take {@code element}, creating it if need be. */
  private boolean staysPacked(Slice element) {
    int bytes = Run.bytesFor(element);
    boolean inline = element.length() <= Run.MAX_INLINE_BYTES;
    if (!key.exists() && inline && expectedBytes <= MAX_PACKED_BYTES - Run.HEADER_BYTES) {
      int length = Run.HEADER_BYTES + (int) Math.max(bytes, expectedBytes);
      packed.over(key.store(Kind.LIST, length, Key.NO_DEADLINE)).clear(End.RIGHT);
    } else if (!key.exists()) {
      key.storeLarge(Kind.LIST, large.create(key.storage()), Key.NO_DEADLINE);
    } else if (!key.isLarge() && (packed().usedBytes() + bytes > MAX_PACKED_BYTES || !inline)) {
      int head = large.create(key.storage());
      large.appendCopy(packed, key.storage());
      key.setHead(head);
    }
    return !key.isLarge();
  }

  /** Makes room on one side of the packed run that is in view. */
  private Run reserve(End side, int bytes) {
    if (packed.usedBytes() + bytes > packed.capacity()) {
      packed.over(key.resize(packed.usedBytes() + bytes));
    }
    if (packed.room(side) < bytes) {
      packed.gatherRoom(side);
    }
    return packed;
  }

  /** Gives memory back, but not so eagerly that a queue of steady length is resized. */
  private void shrink() {
    if (!key.isLarge()) {
      if (packed.usedBytes() < packed.capacity() / 2) {
        packed.gatherRoom(End.RIGHT);
        key.resize(packed.usedBytes());
      }
    } else if (large.ring.nodes() == 1) {
      Run only = large.run(0);
      if (only.usedBytes() <= REPACKED_BYTES && !only.hasRopes()) {
        packed.over(key.resize(only.usedBytes())).copyFrom(only);
        large.drop(End.LEFT, only.count());
        large.ring.free();
      }
    }
  }

  private Run packed() {
    return packed.over(key.value());
  }

  private LargeList large() {
    return large.open(key.storage(), key.head());
  }
}
