package dev.mayfly.server.rdb;

import org.jspecify.annotations.Nullable;

/** Writes the format's numbers and strings through a buffer. For one thread at a time. */
public final class RdbOutput {
  /** Takes the bytes in order. It must copy what it keeps. */
  public interface Sink {
    void write(byte[] array, int offset, int length);
  }

  private final Sink sink;
  private final byte[] buffer;
  private @Nullable Compressor compressor;
  private int position;

  public RdbOutput(Sink sink, int bufferBytes) {
    this.sink = sink;
    this.buffer = new byte[bufferBytes];
  }

  /** Applies to the strings that follow. With none they are written as they are. */
  public void compressWith(@Nullable Compressor compressor) {
    this.compressor = compressor;
  }

  public int buffered() {
    return position;
  }

  public void flush() {
    int length = position;
    position = 0;
    sink.write(buffer, 0, length);
  }

  void discard() {
    position = 0;
  }

  void writeByte(int value) {
    makeRoom(1);
    buffer[position++] = (byte) value;
  }

  void writeLong(long number) {
    makeRoom(Long.BYTES);
    LittleEndian.putLong(buffer, position, number);
    position += Long.BYTES;
  }

  /** Writes an unsigned number in the encoding of lengths. */
  void writeNumber(long number) {
    if (number >>> 6 == 0) {
      writeByte((int) number);
    } else if (number >>> 14 == 0) {
      writeByte(Rdb.LENGTH_14_BITS | (int) (number >>> 8));
      writeByte((int) number);
    } else {
      boolean wide = number >>> 32 != 0;
      writeByte(wide ? Rdb.LENGTH_64_BITS : Rdb.LENGTH_32_BITS);
      for (int shift = wide ? 56 : 24; shift >= 0; shift -= 8) {
        writeByte((int) (number >>> shift));
      }
    }
  }

  void writeString(byte[] string) {
    writeString(string, 0, string.length);
  }

  void writeString(byte[] array, int offset, int length) {
    Compressor lzf = compressor;
    int size = lzf == null ? -1 : lzf.compress(array, offset, length);
    if (lzf == null || size < 0) {
      writeNumber(length);
      writeRaw(array, offset, length);
    } else {
      writeByte(Rdb.STRING_LZF);
      writeNumber(size);
      writeNumber(length);
      writeRaw(lzf.output(), 0, size);
    }
  }

  void writeRaw(byte[] bytes) {
    writeRaw(bytes, 0, bytes.length);
  }

  private void writeRaw(byte[] array, int offset, int length) {
    makeRoom(length);
    if (length > buffer.length) {
      sink.write(array, offset, length);
    } else {
      System.arraycopy(array, offset, buffer, position, length);
      position += length;
    }
  }

  private void makeRoom(int length) {
    if (length > buffer.length - position) {
      flush();
    }
  }
}
