package dev.mayfly.engine.hll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.string.Strings;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HyperLogLogTest {
  private final TestStore store = new TestStore(1);
  private final HyperLogLog sketches = new HyperLogLog();

  @AfterEach
  void audit() {
    store.close();
  }

  @ParameterizedTest(name = "{0} elements, sparse up to {1} bytes")
  @CsvSource({"50, 3000, true", "50, 0, false", "100000, 3000, false", "20000, 99999, true"})
  void keepsTheHighestRankOfEachRegister(int elements, long maxSparseBytes, boolean staysSparse) {
    int[] model = new int[Registers.COUNT];
    for (int i = 0; i < elements; i++) {
      long hash = Murmur.hash(element(i));
      int index = Registers.indexOf(hash);
      boolean changed =
          sketches.add(store.write("h"), HyperLogLogTest::element, i, i + 1, maxSparseBytes);
      assertEquals(Registers.rankOf(hash) > model[index], changed);
      model[index] = Math.max(model[index], Registers.rankOf(hash));
    }
    Key key = store.write("h");
    assertThat(sketches.isSparse(key)).isEqualTo(staysSparse);
    assertThat(sketches.lastCount(key)).isNegative();
    assertThat(sketches.recount(key))
        .isCloseTo(elements, withinPercentage(3))
        .isEqualTo(sketches.lastCount(key));
    sketches.store(store.write("copy"), registersOf(key), maxSparseBytes);
    Registers copied = registersOf(store.read("copy"));
    assertThat(IntStream.range(0, Registers.COUNT).map(copied::get).toArray()).isEqualTo(model);
  }

  @Test
  void aDamagedSketchIsRefusedAndLeftAlone() {
    sketches.add(store.write("h"), HyperLogLogTest::element, 0, 300, 3000);
    byte[] sound = store.read("h").bytes().toArray();
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 500; round++) {
      byte[] damaged = Arrays.copyOf(sound, sound.length + random.nextInt(-200, 3));
      damaged[random.nextInt(16, damaged.length)] = (byte) random.nextInt();
      Key key = store.write("h");
      Strings.set(key, Slice.of(damaged), Key.NO_DEADLINE);
      try {
        sketches.add(key, HyperLogLogTest::element, 300, 350, random.nextInt(3000));
      } catch (CorruptSketchException expected) {
        assertThat(key.bytes().toArray()).isEqualTo(damaged);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(250);
  }

  private Registers registersOf(Key key) {
    Registers registers = sketches.startUnion();
    sketches.mergeInto(registers, key);
    return registers;
  }

  private static Slice element(int number) {
    return Slice.of("element:" + number);
  }
}
