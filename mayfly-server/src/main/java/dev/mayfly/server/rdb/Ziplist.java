package dev.mayfly.server.rdb;

/**
 * The packing of Redis 6 and older.
 *
 * <pre>
 * ziplist: bytes (4) | offset of the last element (4) | count (2) | element... | 0xFF
 * element: size of the one before (1, or 0xFE and 4) | prefix | data
 * </pre>
 */
final class Ziplist extends Packed {
  private static final int LONG_PREVIOUS_SIZE = 0xFE;
  private static final int FIRST_NUMBER_PREFIX = 0xC0;
  private static final int ZERO = 0xF1;
  private static final int TWELVE = 0xFD;

  Ziplist(RdbInput in) {
    super(in, "a ziplist");
  }

  @Override
  void readHeader(int length) throws DamagedDataException {
    check(signed(4) == length, "declares a wrong size");
    skip(6);
  }

  @Override
  boolean next(Bytes into) throws DamagedDataException {
    int previousSize = unsignedByte();
    if (previousSize == TERMINATOR) {
      check(atEnd(), "ends too early");
      return false;
    }
    skip(previousSize == LONG_PREVIOUS_SIZE ? 4 : 0);
    int prefix = unsignedByte();
    if (prefix < FIRST_NUMBER_PREFIX) {
      view(into, stringLength(prefix));
    } else {
      into.setDecimal(number(prefix));
    }
    return true;
  }

  private int stringLength(int prefix) throws DamagedDataException {
    return switch (prefix >> 6) {
      case 0 -> prefix;
      case 1 -> (prefix & 0x3F) << 8 | unsignedByte();
      default -> Integer.reverseBytes((int) signed(4));
    };
  }

  private long number(int prefix) throws DamagedDataException {
    return switch (prefix) {
      case 0xFE -> signed(1);
      case 0xC0 -> signed(2);
      case 0xF0 -> signed(3);
      case 0xD0 -> signed(4);
      case 0xE0 -> signed(8);
      default -> {
        check(prefix >= ZERO && prefix <= TWELVE, "has an element of unknown encoding");
        yield prefix - ZERO;
      }
    };
  }
}
