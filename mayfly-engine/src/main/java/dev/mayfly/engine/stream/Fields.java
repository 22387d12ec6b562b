package dev.mayfly.engine.stream;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;

/**
 * The fields of one entry on their way into or out of a stream. It is reusable. Names and values
 * are kept apart, so that neighbouring entries can share their names.
 */
public final class Fields {
  /** The most that the names and values of one entry may take together. */
  public static final int MAX_BYTES = 1 << 30;

  final Texts names = new Texts();
  final Texts values = new Texts();

  public Fields clear() {
    names.clear();
    values.clear();
    return this;
  }

  public Fields add(Bytes name, Bytes value) {
    names.add(name);
    values.add(value);
    return this;
  }

  public int count() {
    return names.count();
  }

  /** The next name, in a slice that the next call reuses. */
  public Slice nextName() {
    return names.next();
  }

  /** The next value, in a slice that the next call reuses. */
  public Slice nextValue() {
    return values.next();
  }
}
