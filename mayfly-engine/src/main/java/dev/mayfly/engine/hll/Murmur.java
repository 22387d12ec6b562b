package dev.mayfly.engine.hll;

import dev.mayfly.engine.bytes.Slice;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** MurmurHash64A with the seed that the format fixes: sketches merge only if they hash alike. */
final class Murmur {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long SEED = 0xADC83B19L;
  private static final long MULTIPLIER = 0xC6A4A7935BD1E995L;

  private Murmur() {}

  static long hash(Slice element) {
    int length = element.length();
    int whole = length & -Long.BYTES;
    long hash = SEED ^ (length * MULTIPLIER);
    for (int at = 0; at < whole; at += Long.BYTES) {
      long word = (long) LONGS.get(element.array(), element.offset() + at);
      hash = (hash ^ (spread(word * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
    }
    long tail = 0;
    for (int at = length - 1; at >= whole; at--) {
      tail = (tail << Byte.SIZE) | (element.byteAt(at) & 0xFF);
    }
    hash = whole == length ? hash : (hash ^ tail) * MULTIPLIER;
    return spread(spread(hash) * MULTIPLIER);
  }

  private static long spread(long bits) {
    return bits ^ (bits >>> 47);
  }
}
