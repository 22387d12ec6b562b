package dev.mayfly.engine.hll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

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
  @CsvSource({"3, 1, 5", "700, 1, 51", "20000, 1, 63", "300000, 30, 51"})
  void mergesAndCountsAsOneRegisterAtATimeWould(int raises, int lowest, int highest) {
    Registers union = randomRegisters(raises, lowest, highest);
    byte[] dense = new byte[Registers.DENSE_BYTES];
    randomRegisters(raises, lowest, highest).writeDense(dense, 0);
    union.mergeDense(Slice.of(dense), 0);

    assertThat(IntStream.range(0, Registers.COUNT).map(union::get).toArray()).isEqualTo(model);
    double weights = Arrays.stream(model).mapToDouble(Registers::weight).sum();
    assertThat(union.estimate())
        .isCloseTo(Registers.estimate(countOf(0), countOf(51), weights), withinPercentage(1e-9));
    for (int index = 0, end; index < Registers.COUNT; index = end) {
      end = union.endOfRun(index, model[index]);
      assertThat(Arrays.copyOfRange(model, index, end)).containsOnly(model[index]);
      assertThat(end == Registers.COUNT || model[end] != model[index]).isTrue();
    }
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
