package dev.mayfly.server.rdb;

/** A cursor over a string that packs several elements. It never reads outside that string. */
abstract class Packed {
  static final int TERMINATOR = 0xFF;

  private final RdbInput in;
  private final String name;
  private int end;
  byte[] array = {};
  int position;

  Packed(RdbInput in, String name) {
    this.in = in;
    this.name = name;
  }

  final void open(Bytes whole) throws DamagedDataException {
    array = whole.array();
    position = whole.offset();
    end = position + whole.length();
    readHeader(whole.length());
  }

  abstract void readHeader(int length) throws DamagedDataException;

  /** Moves to the next element, or checks the ending and returns false. */
  abstract boolean next(Bytes into) throws DamagedDataException;

  final void require(Bytes into) throws DamagedDataException {
    check(next(into), "lacks an element");
  }

  final void check(boolean holds, String otherwise) throws DamagedDataException {
    if (!holds) {
      throw damage(otherwise);
    }
  }

  final DamagedDataException damage(String fault) {
    return in.damage(name + " " + fault);
  }

  final boolean atEnd() {
    return position == end;
  }

  /** Passes over {@code length} bytes and returns the index of the first. */
  final int skip(long length) throws DamagedDataException {
    check(length >= 0 && length <= end - position, "has an element that runs past its end");
    position += (int) length;
    return position - (int) length;
  }

  final int unsignedByte() throws DamagedDataException {
    return array[skip(1)] & 0xFF;
  }

  final long signed(int width) throws DamagedDataException {
    return LittleEndian.getSigned(array, skip(width), width);
  }

  final void view(Bytes into, long length) throws DamagedDataException {
    into.view(array, skip(length), (int) length);
  }
}
