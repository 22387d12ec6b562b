package dev.mayfly.engine.string;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.record.Kind;

/** Writes strings, whatever their size. They are read through {@link Key#bytes}. */
public final class Strings {
  private Strings() {}

  /** The length of a string, or 0 if the key does not exist. */
  public static int length(Key key) {
    return key.exists() ? key.bytes().length() : 0;
  }

  /** Creates the key, or replaces its value of any type. */
  public static void set(Key key, Slice value, long deadlineMillis) {
    if (value.length() <= Key.MAX_PACKED_BYTES) {
      key.store(Kind.STRING, value.length(), deadlineMillis).write(0, value);
    } else if (key.exists() && key.kind() == Kind.STRING && length(key) == value.length()) {
      write(key, 0, value.array(), value.offset(), value.length());
      key.setDeadline(deadlineMillis);
    } else {
      key.storeLarge(Kind.STRING, key.storage().ropes.create(value), deadlineMillis);
    }
  }

  /** Writes at {@code offset}, first creating the string or padding it with zeros as needed. */
  public static void setRange(Key key, int offset, Slice bytes) {
    grow(key, offset + bytes.length(), offset);
    write(key, offset, bytes.array(), bytes.offset(), bytes.length());
  }

  /** Creates the string or pads it with zeros, so that it has at least {@code length} bytes. */
  public static void pad(Key key, int length) {
    grow(key, length, length);
  }

  /** Overwrites bytes that the string already has. */
  public static void write(Key key, int offset, byte[] source, int sourceOffset, int count) {
    if (key.isLarge()) {
      key.storage().ropes.write(key.head(), offset, source, sourceOffset, count);
    } else {
      key.value().write(offset, source, sourceOffset, count);
    }
  }

  private static void grow(Key key, int length, int zerosUpTo) {
    if (!key.exists()) {
      key.store(Kind.STRING, 0, Key.NO_DEADLINE);
    }
    int had = length(key);
    if (length <= had) {
      return;
    }
    int zeros = Math.max(0, zerosUpTo - had);
    if (length <= Key.MAX_PACKED_BYTES) {
      key.resize(length).fill(had, zeros, 0);
      return;
    }
    Ropes ropes = key.storage().ropes;
    if (!key.isLarge()) {
      key.setHead(ropes.create(Slice.of(key.value().toArray())));
    }
    ropes.resize(key.head(), length);
    ropes.fill(key.head(), had, zeros, 0);
  }
}
