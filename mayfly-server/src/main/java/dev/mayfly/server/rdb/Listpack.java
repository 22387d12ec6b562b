package dev.mayfly.server.rdb;

import java.io.ByteArrayOutputStream;

/**
 *
 *
 * <pre>
 * listpack: bytes (4) | count (2; 65535 for "too many") | element... | 0xFF
 * element:  prefix | data | the size of those two, for walking backwards (1 to 5)
 * prefix:   0xxxxxxx 7-bit number     10xxxxxx string to 63     110xxxxx 13-bit number
 *           1110xxxx string to 4095   0xF0 longer string        0xF1 to 0xF4 wider numbers
 * </pre>
 */
final class Listpack extends Packed {
  private static final int HEADER_BYTES = 6;
  private static final int UNCOUNTED = 0xFFFF;
  private static final int SHORT_STRING = 0x80;
  private static final int NUMBER_13_BITS = 0xC0;
  private static final int MEDIUM_STRING = 0xE0;
  private static final int LONG_STRING = 0xF0;
  private static final int NUMBER_16_BITS = 0xF1;
  private static final int NUMBER_64_BITS = 0xF4;

  private final Bytes scratch = new Bytes();
  private int declaredCount;
  private int count;

  Listpack(RdbInput in) {
    super(in, "a listpack");
  }

  @Override
  void readHeader(int length) throws DamagedDataException {
    check(signed(4) == length, "declares a wrong size");
    declaredCount = (int) signed(2) & 0xFFFF;
    count = 0;
  }

  @Override
  boolean next(Bytes into) throws DamagedDataException {
    int start = position;
    int prefix = unsignedByte();
    if (prefix == TERMINATOR) {
      check(atEnd() && (declaredCount == UNCOUNTED || declaredCount == count), "ends too early");
      return false;
    }
    if (prefix < SHORT_STRING) {
      into.setDecimal(prefix);
    } else if (prefix < NUMBER_13_BITS) {
      view(into, prefix - SHORT_STRING);
    } else if (prefix < MEDIUM_STRING) {
      into.setDecimal((prefix << 8 | unsignedByte()) << 19 >> 19);
    } else if (prefix < LONG_STRING) {
      view(into, (prefix - MEDIUM_STRING) << 8 | unsignedByte());
    } else if (prefix == LONG_STRING) {
      view(into, signed(4));
    } else {
      check(prefix <= NUMBER_64_BITS, "has an element of unknown encoding");
      into.setDecimal(signed(prefix == NUMBER_64_BITS ? 8 : prefix - NUMBER_16_BITS + 2));
    }
    int backLengthBytes = backLengthBytes(position - start);
    // Older servers put a zero before a size that is one short of a power of 128.
    skip(unsignedByte() == 0 ? backLengthBytes : backLengthBytes - 1);
    count++;
    return true;
  }

  long requireNumber() throws DamagedDataException {
    require(scratch);
    try {
      return scratch.isNumber ? scratch.number : Long.parseLong(scratch.toString());
    } catch (NumberFormatException e) {
      throw damage("has text in place of a number");
    }
  }

  private static int backLengthBytes(int size) {
    return Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(size), 7);
  }

  /** Builds a listpack from its first element to its last. */
  static final class Builder {
    private final ByteArrayOutputStream elements = new ByteArrayOutputStream();
    private int count;

    int size() {
      return elements.size();
    }

    void add(long number) {
      int start = size();
      if (number >= 0 && number < SHORT_STRING) {
        elements.write((int) number);
      } else if (number == (short) number) {
        writeFixed(NUMBER_16_BITS, number, 2);
      } else {
        writeFixed(NUMBER_64_BITS, number, 8);
      }
      endElement(start);
    }

    void add(byte[] string) {
      int start = size();
      if (string.length < 64) {
        elements.write(SHORT_STRING | string.length);
      } else if (string.length < 4096) {
        writeFixed(MEDIUM_STRING | string.length >> 8, string.length, 1);
      } else {
        writeFixed(LONG_STRING, string.length, 4);
      }
      elements.writeBytes(string);
      endElement(start);
    }

    void addAll(Builder other) {
      elements.writeBytes(other.elements.toByteArray());
      count += other.count;
    }

    byte[] build() {
      byte[] whole = new byte[HEADER_BYTES + size() + 1];
      LittleEndian.put(whole, 0, 4, whole.length);
      LittleEndian.put(whole, 4, 2, Math.min(count, UNCOUNTED));
      System.arraycopy(elements.toByteArray(), 0, whole, HEADER_BYTES, size());
      whole[whole.length - 1] = (byte) TERMINATOR;
      return whole;
    }

    private void writeFixed(int prefix, long number, int width) {
      elements.write(prefix);
      for (int i = 0; i < width; i++) {
        elements.write((int) (number >> (8 * i)));
      }
    }

    private void endElement(int start) {
      int size = size() - start;
      int highest = backLengthBytes(size) - 1;
      for (int digit = highest; digit >= 0; digit--) {
        elements.write((size >>> (7 * digit) & 0x7F) | (digit == highest ? 0 : 0x80));
      }
      count++;
    }
  }
}
