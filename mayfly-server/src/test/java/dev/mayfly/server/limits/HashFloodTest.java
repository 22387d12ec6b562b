package dev.mayfly.server.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.lua.value.LuaString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A secret seed is of no use if some names collide under most seeds. Hashes that fold products are
 * open to that where one word's change, a single bit or a negation, can be undone in a later word.
 */
class HashFloodTest {
  /** Chance gives one collision of 32 bits in thousands of runs, and a weakness dozens in each. */
  private static final int MAX_COLLISIONS = 3;

  private static final int WORDS = 5;

  static Stream<Named<ToIntFunction<byte[]>>> hashes() {
    return Stream.of(
        Named.of("keys, fields and members", bytes -> Slice.of(bytes).hashCode()),
        Named.of("Lua's table keys", bytes -> LuaString.wrap(bytes).hashCode()));
  }

  @ParameterizedTest
  @MethodSource("hashes")
  void noChangeToOneWordIsUndoneByAnother(ToIntFunction<byte[]> hash) {
    long[] changes =
        LongStream.of(0, 1, 2, 3, 31, 32, 62, 63)
            .flatMap(bit -> LongStream.of(1L << bit, -1L << bit, (2L << bit) - 1))
            .distinct()
            .toArray();
    Random random = new Random(1);
    int collisions = 0;
    for (int round = 0; round < 40; round++) {
      long[] words = random.longs(WORDS).toArray();
      int original = hash.applyAsInt(bytes(words));
      for (int first = 0; first < WORDS; first++) {
        for (int second = first + 1; second < WORDS; second++) {
          for (long change : changes) {
            for (long undoing : changes) {
              long[] changed = words.clone();
              changed[first] ^= change;
              changed[second] ^= undoing;
              collisions += hash.applyAsInt(bytes(changed)) == original ? 1 : 0;
            }
          }
        }
      }
    }
    assertThat(collisions).isLessThanOrEqualTo(MAX_COLLISIONS);
  }

  @ParameterizedTest
  @MethodSource("hashes")
  void lengthAndOrderCount(ToIntFunction<byte[]> hash) {
    List<byte[]> names = new ArrayList<>();
    for (int fill : new int[] {0, 0x80, 0xFF}) {
      for (int length = 1; length <= 100; length++) {
        names.add(new byte[length]);
        Arrays.fill(names.getLast(), (byte) fill);
      }
    }
    for (int ones = 1; ones < 1 << 8; ones++) {
      int chosen = ones;
      names.add(bytes(IntStream.range(0, 8).mapToLong(word -> chosen >> word & 1).toArray()));
    }
    assertThat(names.stream().mapToInt(hash).distinct().count())
        .isGreaterThanOrEqualTo(names.size() - MAX_COLLISIONS);
  }

  private static byte[] bytes(long[] words) {
    ByteBuffer buffer =
        ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    buffer.asLongBuffer().put(words);
    return buffer.array();
  }
}
