package dev.mayfly.server.rdb;

/** {@code width (4) | count (4) | number of that width...} */
final class Intset extends Packed {
  private static final int HEADER_BYTES = 8;

  private int width;

  Intset(RdbInput in) {
    super(in, "an intset");
  }

  @Override
  void readHeader(int length) throws DamagedDataException {
    width = (int) signed(4);
    check(width == 2 || width == 4 || width == 8, "has an unknown width");
    check(signed(4) * width == length - HEADER_BYTES, "declares a wrong size");
  }

  @Override
  boolean next(Bytes into) throws DamagedDataException {
    if (atEnd()) {
      return false;
    }
    into.setDecimal(signed(width));
    return true;
  }
}
