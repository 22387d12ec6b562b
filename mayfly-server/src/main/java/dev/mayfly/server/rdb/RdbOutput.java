package dev.mayfly.server.rdb;

import com.ning.compress.BufferRecycler;
import com.ning.compress.lzf.ChunkEncoder;
import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.util.ChunkEncoderFactory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes the format's numbers and strings through a buffer. For one thread at a time. */
public final class RdbOutput {
  /** Takes the bytes in order. It must copy what it keeps. */
  public interface Sink {
    void write(byte[] array, int offset, int length);
  }

  private static final int SHORTEST_COMPRESSED = 21;
  private static final int LEAST_SAVING = 4;
  private static final int LZF_WINDOW = 8192;

  private final Sink sink;
  private final byte[] buffer;
  private final boolean compressing;
  private @Nullable ChunkEncoder lzf;
  private byte[] compressed = {};
  private int position;

  public RdbOutput(Sink sink, int bufferBytes, boolean compressing) {
    this.sink = sink;
    this.buffer = new byte[bufferBytes];
    this.compressing = compressing;
  }

  public int buffered() {
    return position;
  }

  public void flush() {
    int length = position;
    position = 0;
    sink.write(buffer, 0, length);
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
    int size = compressing && length >= SHORTEST_COMPRESSED ? compress(array, offset, length) : -1;
    if (size < 0) {
      writeNumber(length);
      writeRaw(array, offset, length);
    } else {
      writeByte(Rdb.STRING_LZF);
      writeNumber(size);
      writeNumber(length);
      writeRaw(compressed, 0, size);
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

  /**
   * Returns the size in {@link #compressed}, or -1 where compression does not pay. The library
   * makes chunks of up to 64 KB, each with a header; without those, they join into one LZF string.
   */
  private int compress(byte[] array, int offset, int length) {
    if (lzf == null) {
      lzf = ChunkEncoderFactory.safeNonAllocatingInstance(LZF_WINDOW, new BufferRecycler());
    }
    int chunks = Math.ceilDiv(length, LZFChunk.MAX_CHUNK_LEN);
    int size = 0;
    for (int done = 0; done < length; chunks--) {
      int step = (length - done) / chunks;
      int worstEnd = size + step + step / 16 + 32;
      if (compressed.length < worstEnd) {
        compressed = Arrays.copyOf(compressed, worstEnd + worstEnd / 2);
      }
      int end = lzf.appendEncodedIfCompresses(array, 1.0, offset + done, step, compressed, size);
      if (end < 0) {
        return -1;
      }
      int body = size + LZFChunk.HEADER_LEN_COMPRESSED;
      System.arraycopy(compressed, body, compressed, size, end - body);
      size += end - body;
      done += step;
    }
    return size <= length - LEAST_SAVING ? size : -1;
  }
}
