package dev.mayfly.engine.zset;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import java.util.Arrays;

/**
 * A bounded, reusable list of entries on the heap, with distinct members. Once sorted, they can be
 * written a leaf at a time, which spares each of them a search and a shift of its neighbours.
 */
public final class Batch {
  private static final int CAPACITY = 4096;
  private static final int BUFFER_BYTES = 128 * 1024;

  private final class Entry implements Comparable<Entry> {
    double score;
    int start;
    int end;

    @Override
    public int compareTo(Entry other) {
      return score == other.score
          ? Arrays.compareUnsigned(buffer, start, end, buffer, other.start, other.end)
          : score < other.score ? -1 : 1;
    }
  }

  private final Entry[] entries = new Entry[CAPACITY];
  private final byte[] keptBuffer = new byte[BUFFER_BYTES];
  private byte[] buffer = keptBuffer;
  private final Slice member = new Slice();
  private int size;
  private int usedBytes;

  public Batch() {
    Arrays.setAll(entries, _ -> new Entry());
  }

  public void clear() {
    buffer = keptBuffer;
    member.set(buffer, 0, 0); // lets go of a large member
    size = 0;
    usedBytes = 0;
  }

  public int size() {
    return size;
  }

  /** An empty batch has room for any member. */
  public boolean hasRoomFor(Bytes member) {
    return size == 0 || (size < CAPACITY && member.length() <= BUFFER_BYTES - usedBytes);
  }

  public void add(Bytes member, double score) {
    if (member.length() > BUFFER_BYTES) {
      buffer = new byte[member.length()];
    }
    member.read(0, buffer, usedBytes, member.length());
    Entry entry = entries[size++];
    entry.score = score + 0.0; // as in a set, -0 becomes 0
    entry.start = usedBytes;
    usedBytes += member.length();
    entry.end = usedBytes;
  }

  /** Takes one pass for entries that came in order. */
  public void sort() {
    Arrays.sort(entries, 0, size);
  }

  /** A view that the next call reuses. */
  public Slice member(int index) {
    Entry entry = entries[index];
    return member.set(buffer, entry.start, entry.end - entry.start);
  }

  public double score(int index) {
    return entries[index].score;
  }

  /** What a run grows by to take an entry. */
  int runBytes(int index) {
    Entry entry = entries[index];
    return Run.bytesFor(entry.end - entry.start, entry.score);
  }
}
