package dev.mayfly.engine.stream;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import java.util.Arrays;

/** A reusable buffer of byte strings, each behind its length in groups of seven bits. */
final class Texts {
  private static final int MAX_KEPT_BYTES = 1 << 16;
  private static final int MAX_LENGTH_BYTES = 5;
  private static final int UNCOUNTED = -1;

  private final Slice view = new Slice();
  private final byte[] initial = new byte[64];
  private byte[] buffer = initial;
  private int length;
  private int position;
  private int count;

  void clear() {
    length = 0;
    position = 0;
    count = 0;
    if (buffer.length > MAX_KEPT_BYTES) {
      buffer = initial;
      view.set(initial, 0, 0);
    }
  }

  void add(Bytes text) {
    reserve(MAX_LENGTH_BYTES + text.length());
    int rest = text.length();
    for (; rest >= 0x80; rest >>>= 7) {
      buffer[length++] = (byte) (rest | 0x80);
    }
    buffer[length++] = (byte) rest;
    text.read(0, buffer, length, text.length());
    length += text.length();
    count++;
  }

  /** Takes the content that {@link #encoded} once gave. */
  void load(Bytes source, int from, int bytes) {
    clear();
    reserve(bytes);
    source.read(from, buffer, 0, bytes);
    length = bytes;
    count = UNCOUNTED;
  }

  int length() {
    return length;
  }

  Slice encoded() {
    return view.set(buffer, 0, length);
  }

  int count() {
    if (count == UNCOUNTED) {
      int reading = position;
      position = 0;
      for (count = 0; position < length; count++) {
        next();
      }
      position = reading;
    }
    return count;
  }

  void rewind() {
    position = 0;
  }

  Slice next() {
    int bytes = 0;
    int group;
    int shift = 0;
    do {
      group = buffer[position++];
      bytes |= (group & 0x7F) << shift;
      shift += 7;
    } while (group < 0);
    position += bytes;
    return view.set(buffer, position - bytes, bytes);
  }

  private void reserve(int bytes) {
    if (length + bytes > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(length + bytes, length + length / 2));
    }
  }
}
