package dev.mayfly.server.rdb;

import com.ning.compress.lzf.ChunkDecoder;
import com.ning.compress.lzf.LZFException;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads the format's numbers and strings, and keeps the offset and checksum of what it has read.
 * Memory grows with the bytes that really arrive, never with a length that the input declares.
 */
public final class RdbInput {
  private static final int BUFFER_BYTES = 128 * 1024;
  private static final int LONGEST_STRING = Integer.MAX_VALUE - 16;

  /** Three bytes of LZF stand for 264 at most. */
  private static final int BEST_LZF_RATIO = 88;

  /** About what a key or member takes in an index. */
  private static final int BYTES_PER_CLAIM = 8;

  private static final ChunkDecoder LZF = new VanillaChunkDecoder();

  private final InputStream source;
  private final byte[] buffer;
  private final Bytes compressed = new Bytes();
  private long unclaimedBytes;
  private int position;
  private int limit;
  private long bufferOffset;
  private int checksummed;
  private long checksum;

  /** Reads ahead of what it has been asked for. */
  public RdbInput(InputStream source, long sizeBytes) {
    this.unclaimedBytes = sizeBytes;
    this.source = source;
    this.buffer = new byte[BUFFER_BYTES];
  }

  RdbInput(byte[] whole, int length) {
    this.source = InputStream.nullInputStream();
    this.buffer = whole;
    this.limit = length;
    this.unclaimedBytes = length;
  }

  public long offset() {
    return bufferOffset + position;
  }

  /**
   * How many of a declared number of keys or members to make room for in advance. All such room
   * together stays near the size of the input, whatever a damaged count says.
   */
  public int believe(long count) {
    int believed =
        (int) Math.min(count, Math.min(unclaimedBytes / BYTES_PER_CLAIM, Integer.MAX_VALUE));
    unclaimedBytes -= (long) believed * BYTES_PER_CLAIM;
    return believed;
  }

  public DamagedDataException damage(String cause) {
    return new DamagedDataException(offset(), cause);
  }

  public void requireEnd() throws IOException {
    if (!atEnd()) {
      throw damage("more bytes follow the end of the data");
    }
  }

  boolean atEnd() throws IOException {
    return position == limit && !refill();
  }

  long checksum() {
    checksum = Crc64.update(checksum, buffer, checksummed, position - checksummed);
    checksummed = position;
    return checksum;
  }

  int readByte() throws IOException {
    requireMore();
    return buffer[position++] & 0xFF;
  }

  long readLong() throws IOException {
    if (limit - position < Long.BYTES) {
      return readSigned(Long.BYTES);
    }
    position += Long.BYTES;
    return LittleEndian.getLong(buffer, position - Long.BYTES);
  }

  long readSigned(int width) throws IOException {
    long number = 0;
    for (int i = 0; i < width; i++) {
      number |= (long) readByte() << (8 * i);
    }
    int unusedBits = Long.SIZE - 8 * width;
    return number << unusedBits >> unusedBits;
  }

  /** A number in the encoding of lengths, which may use all 64 bits. */
  long readNumber() throws IOException {
    return readNumber(readByte());
  }

  long readCount() throws IOException {
    long count = readNumber();
    if (count < 0) {
      throw damage("a count of " + Long.toUnsignedString(count));
    }
    return count;
  }

  /** Reads a string that stays valid until {@code into} is used again. */
  void readString(Bytes into) throws IOException {
    viewString(into);
    if (into.array() == buffer) {
      int start = into.offset();
      System.arraycopy(buffer, start, into.resize(into.length()), 0, into.length());
    }
  }

  /** Reads a string without copying it, so that it is valid only until the next read. */
  void viewString(Bytes into) throws IOException {
    int first = readByte();
    switch (first) {
      case Rdb.STRING_INT_8 -> into.setDecimal(readSigned(1));
      case Rdb.STRING_INT_16 -> into.setDecimal(readSigned(2));
      case Rdb.STRING_INT_32 -> into.setDecimal(readSigned(4));
      case Rdb.STRING_LZF -> decompress(into);
      default -> viewRaw(into, readNumber(first));
    }
  }

  void viewRaw(Bytes into, long length) throws IOException {
    if (length < 0 || length > LONGEST_STRING) {
      throw damage("a string of " + Long.toUnsignedString(length) + " bytes");
    }
    if (length <= limit - position) {
      into.view(buffer, position, (int) length);
      position += (int) length;
      return;
    }
    byte[] target = into.resize(0);
    for (int filled = 0; filled < length; ) {
      requireMore();
      int step = (int) Math.min(length - filled, limit - position);
      if (target.length < filled + step) {
        target = resize(into, Math.min(length, 2L * (filled + step)));
      }
      System.arraycopy(buffer, position, target, filled, step);
      position += step;
      filled += step;
    }
    into.view(target, 0, (int) length);
  }

  private long readNumber(int first) throws IOException {
    if (first < Rdb.LENGTH_14_BITS) {
      return first;
    }
    if (first < Rdb.LENGTH_32_BITS) {
      return (long) (first - Rdb.LENGTH_14_BITS) << 8 | readByte();
    }
    return switch (first) {
      case Rdb.LENGTH_32_BITS -> Integer.toUnsignedLong(Integer.reverseBytes((int) readSigned(4)));
      case Rdb.LENGTH_64_BITS -> Long.reverseBytes(readLong());
      default -> throw damage("unknown length encoding " + first);
    };
  }

  private void decompress(Bytes into) throws IOException {
    long compressedLength = readCount();
    long length = readCount();
    viewRaw(compressed, compressedLength);
    if (length == 0 || length > Math.min(LONGEST_STRING, compressedLength * BEST_LZF_RATIO)) {
      throw damage(compressedLength + " compressed bytes cannot hold a string of " + length);
    }
    int start = compressed.offset();
    int end = start + compressed.length();
    try {
      LZF.decodeChunk(compressed.array(), start, end, resize(into, length), 0, (int) length);
    } catch (LZFException | IndexOutOfBoundsException e) {
      throw damage("a compressed string is invalid");
    }
  }

  private byte[] resize(Bytes bytes, long length) throws DamagedDataException {
    try {
      return bytes.resize((int) length);
    } catch (OutOfMemoryError e) {
      throw damage("a string of " + length + " bytes or more does not fit in the Java heap");
    }
  }

  private void requireMore() throws IOException {
    if (atEnd()) {
      throw damage("the data ends too early");
    }
  }

  private boolean refill() throws IOException {
    checksum();
    int count = source.read(buffer);
    if (count <= 0) {
      return false;
    }
    bufferOffset += limit;
    position = 0;
    checksummed = 0;
    limit = count;
    return true;
  }
}
