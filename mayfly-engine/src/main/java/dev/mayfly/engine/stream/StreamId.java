package dev.mayfly.engine.stream;

import dev.mayfly.engine.memory.Blocks;

/** A reusable ID of a stream entry. Both halves are unsigned. */
public final class StreamId {
  static final int BYTES = 2 * Long.BYTES;

  private long millis;
  private long sequence;

  public static StreamId of(long millis, long sequence) {
    return new StreamId().set(millis, sequence);
  }

  public long millis() {
    return millis;
  }

  public long sequence() {
    return sequence;
  }

  public StreamId set(long millis, long sequence) {
    this.millis = millis;
    this.sequence = sequence;
    return this;
  }

  public StreamId set(StreamId other) {
    return set(other.millis, other.sequence);
  }

  public StreamId setLeast() {
    return set(0, 0);
  }

  public StreamId setGreatest() {
    return set(-1, -1);
  }

  public boolean isLeast() {
    return (millis | sequence) == 0;
  }

  public boolean isGreatest() {
    return (millis & sequence) == -1;
  }

  /** Becomes the next ID, and says whether there is one. */
  public boolean increment() {
    if (isGreatest()) {
      return false;
    }
    millis += ++sequence == 0 ? 1 : 0;
    return true;
  }

  /** Becomes the previous ID, and says whether there is one. */
  public boolean decrement() {
    if (isLeast()) {
      return false;
    }
    millis -= sequence-- == 0 ? 1 : 0;
    return true;
  }

  public boolean isBefore(StreamId other) {
    return order(other) < 0;
  }

  public boolean isAfter(StreamId other) {
    return order(other) > 0;
  }

  public boolean isAt(StreamId other) {
    return millis == other.millis && sequence == other.sequence;
  }

  @Override
  public String toString() {
    return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
  }

  int order(StreamId other) {
    return millis != other.millis
        ? Long.compareUnsigned(millis, other.millis)
        : Long.compareUnsigned(sequence, other.sequence);
  }

  StreamId load(Blocks blocks, int handle, int offset) {
    return set(blocks.getLong(handle, offset), blocks.getLong(handle, offset + Long.BYTES));
  }

  void store(Blocks blocks, int handle, int offset) {
    blocks.putLong(handle, offset, millis);
    blocks.putLong(handle, offset + Long.BYTES, sequence);
  }
}
