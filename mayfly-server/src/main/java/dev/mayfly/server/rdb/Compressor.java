package dev.mayfly.server.rdb;

import com.ning.compress.BufferRecycler;
import com.ning.compress.lzf.ChunkEncoder;
import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.util.ChunkEncoderFactory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Compresses strings with LZF, for one thread at a time. Trying costs several times as much as all
 * other work on a string, so while nothing compresses, only a sample is tried.
 */
public final class Compressor {
  private static final int SHORTEST = 21;
  private static final int LEAST_SAVING = 4;
  private static final int WINDOW = 8192;
  private static final int FAILURES_BEFORE_SAMPLING = 64;
  private static final int BYTES_PASSED_PER_BYTE_TRIED = 16;

  private final int shortest;
  private @Nullable ChunkEncoder lzf;
  private int lzfBytes;
  private byte[] output = {};
  private int failuresInARow;
  private long bytesToPass;

  public Compressor() {
    this(SHORTEST);
  }

  /** Strings of fewer bytes than {@code shortest} are left as they are. */
  Compressor(int shortest) {
    this.shortest = shortest;
  }

  /** One that has its code loaded and its tables made, for use where others wait. */
  public static Compressor prepared() {
    Compressor compressor = new Compressor();
    compressor.compress(new byte[WINDOW], 0, WINDOW);
    return compressor;
  }

  byte[] output() {
    return output;
  }

  /** Returns the size in {@link #output}, or -1 if the string is to be written as it is. */
  int compress(byte[] array, int offset, int length) {
    if (length < shortest) {
      return -1;
    }
    if (length <= bytesToPass) {
      bytesToPass -= length;
      return -1;
    }
    int size = encode(array, offset, length);
    boolean pays = size >= 0 && size <= length - LEAST_SAVING;
    failuresInARow = pays ? 0 : Math.min(failuresInARow + 1, FAILURES_BEFORE_SAMPLING);
    bytesToPass =
        failuresInARow == FAILURES_BEFORE_SAMPLING
            ? (long) length * BYTES_PASSED_PER_BYTE_TRIED
            : 0;
    return pays ? size : -1;
  }

  /** The library makes chunks of up to 64 KB. Without their headers they join into one string. */
  private int encode(byte[] array, int offset, int length) {
    if (lzf == null || lzfBytes < Math.min(length, WINDOW)) { // its table is sized by this
      lzfBytes = (int) Math.min(2L * length, WINDOW);
      lzf = ChunkEncoderFactory.safeNonAllocatingInstance(lzfBytes, new BufferRecycler());
    }
    int chunks = Math.ceilDiv(length, LZFChunk.MAX_CHUNK_LEN);
    int size = 0;
    for (int done = 0; done < length; chunks--) {
      int step = (length - done) / chunks;
      int worstEnd = size + step + step / 16 + 32;
      if (output.length < worstEnd) {
        output = Arrays.copyOf(output, worstEnd + worstEnd / 2);
      }
      int end = lzf.appendEncodedIfCompresses(array, 1.0, offset + done, step, output, size);
      if (end < 0) {
        return -1;
      }
      int body = size + LZFChunk.HEADER_LEN_COMPRESSED;
      System.arraycopy(output, body, output, size, end - body);
      size += end - body;
      done += step;
    }
    return size;
  }
}
