package dev.mayfly.server.rdb;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A reused view of some bytes. A visitor that wants to keep them must copy them. */
public final class Bytes {
  private static final int LONGEST_DECIMAL = 20;

  private byte[] own = new byte[64];
  private byte[] array = own;
  private int offset;
  private int length;

  /** What {@link #setDecimal} was given, while the view still shows it. */
  long number;

  boolean isNumber;

  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  public byte[] copy() {
    return Arrays.copyOfRange(array, offset, offset + length);
  }

  /** One character for each byte. */
  @Override
  public String toString() {
    return new String(array, offset, length, StandardCharsets.ISO_8859_1);
  }

  void view(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
    this.isNumber = false;
  }

  /** Views the start of this object's own storage, whose content survives growth. */
  byte[] resize(int length) {
    if (own.length < length) {
      own = Arrays.copyOf(own, length);
    }
    view(own, 0, length);
    return own;
  }

  void setDecimal(long number) {
    int start = LONGEST_DECIMAL;
    long rest = number;
    do {
      own[--start] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    } while (rest != 0);
    if (number < 0) {
      own[--start] = '-';
    }
    view(own, start, LONGEST_DECIMAL - start);
    this.number = number;
    this.isNumber = true;
  }
}
