package dev.mayfly.engine.bytes;

import static dev.mayfly.engine.bytes.Slice.LONGS;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.SplittableRandom;

/**
 * A 64-bit hash that folds 128-bit products of the input and secret seeds. The seeds differ in
 * every process, so nobody can prepare keys that collide; the system property {@code
 * mayfly.hashSeed} fixes them, to repeat a test.
 */
final class Hashing {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private static final SplittableRandom SEEDS =
      new SplittableRandom(Long.getLong("mayfly.hashSeed", new SecureRandom().nextLong()));
  private static final long LEFT_SEED = SEEDS.nextLong();
  private static final long RIGHT_SEED = SEEDS.nextLong();
  private static final long LAST_SEED = SEEDS.nextLong();

  private Hashing() {}

  static long hash(byte[] array, int offset, int length) {
    int end = offset + length;
    long state = RIGHT_SEED;
    long left = 0;
    long right = 0;
    if (length >= 8) {
      for (int at = offset; end - at > 16; at += 16) {
        state =
            fold((long) LONGS.get(array, at) ^ LEFT_SEED, (long) LONGS.get(array, at + 8) ^ state);
      }
      left = (long) LONGS.get(array, Math.max(offset, end - 16));
      right = (long) LONGS.get(array, end - 8);
    } else if (length >= 4) {
      left = (int) INTS.get(array, offset);
      right = (int) INTS.get(array, end - 4);
    } else if (length > 0) {
      left = (array[offset] & 0xFFL) << 8 | (array[offset + length / 2] & 0xFF);
      right = array[end - 1];
    }
    return fold(fold(left ^ LEFT_SEED, right ^ state) ^ (LAST_SEED + length), GOLDEN_RATIO);
  }

  private static long fold(long a, long b) {
    return (a * b) ^ Math.unsignedMultiplyHigh(a, b);
  }
}
