package dev.mayfly.engine.hll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistersTest {
  private final Random random = new Random(3);
  private final int[] model = new int[Registers.COUNT];

  @ParameterizedTest(name = "{0} raises to ranks from {1} to {2}")
  @CsvSource({"3, 1, 5", "700, 1, 51", "20000, 1, 63", "300000, 30, 51", "300000, 1, 1"})
  void mergesAndCountsAsOneRegisterAtATimeWould(int raises, int lowest, int highest) {
    Registers union = randomRegisters(raises, lowest, highest);
    assertEqualsModel(union);
    byte[] dense = new byte[Registers.DENSE_BYTES + Long.BYTES];
    randomRegisters(raises, lowest, highest).writeDense(dense, 0);
    union.mergeDense(Slice.of(dense), 0);
    assertEqualsModel(union);

    union.writeDense(dense, 0);
    union.clear().mergeDense(Slice.of(dense), 0);
    assertEqualsModel(union);
  }

  private void assertEqualsModel(Registers union) {
    assertThat(IntStream.range(0, Registers.COUNT).map(union::get).toArray()).isEqualTo(model);
    long weights = Arrays.stream(model).mapToLong(Registers::weight).sum();
    assertThat(union.estimate()).isEqualTo(Registers.estimate(countOf(0), countOf(51), weights));
    int[] nextUsed = new int[Registers.COUNT];
    for (int index = Registers.COUNT - 1, next = Registers.COUNT; index >= 0; index--) {
      next = model[index] == 0 ? next : index;
      nextUsed[index] = next;
    }
    assertThat(IntStream.range(0, Registers.COUNT).map(union::nextUsed).toArray())
        .isEqualTo(nextUsed);
  }

  private int countOf(int value) {
    return (int) Arrays.stream(model).filter(held -> held == value).count();
  }

  private Registers randomRegisters(int raises, int lowest, int highest) {
    Registers registers = new Registers();
    for (int i = 0; i < raises; i++) {
      int index = random.nextInt(Registers.COUNT);
      int rank = random.nextInt(lowest, highest + 1);
      registers.raise(index, rank);
      model[index] = Math.max(model[index], rank);
    }
    return registers;
  }
}
