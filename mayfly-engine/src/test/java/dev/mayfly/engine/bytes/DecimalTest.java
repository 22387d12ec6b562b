package dev.mayfly.engine.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 9, 10, -10, 999_999_999_999_999_999L, Long.MAX_VALUE, Long.MIN_VALUE})
  void agreesWithTheJdk(long edge) {
    Random random = new Random(edge);
    LongStream.concat(
            LongStream.of(edge), random.longs(1000).map(number -> number >> random.nextInt(64)))
        .forEach(
            number -> {
              Slice text = new Slice().load(number);
              assertThat(text).hasToString(Long.toString(number));
              assertThat(Decimal.parse(text)).isEqualTo(number);
              assertThat(Decimal.isValid(text, number)).isTrue();
            });
  }

  @Test
  void writesNumbersAtEveryChangeOfLength() {
    for (long power = 1; power > 0; power = power > Long.MAX_VALUE / 10 ? 0 : power * 10) {
      for (long number : new long[] {power - 1, power, -power, 1 - power}) {
        assertThat(new Slice().load(number)).hasToString(Long.toString(number));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        "-0",
        "01",
        "+1",
        " 1",
        "1 ",
        "1.0",
        "1234567:",
        "1234/678",
        "12345678\u00b1",
        "123\u00b15678",
        "9223372036854775808",
        "-9223372036854775809",
        "18446744073709551617"
      })
  void refusesEveryOtherForm(String text) {
    assertThat(Decimal.isValid(Slice.of(text), Decimal.parse(Slice.of(text)))).isFalse();
  }
}
