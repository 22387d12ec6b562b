package dev.mayfly.server.resp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mayfly.engine.bytes.Slice;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DoublesTest {
  private final Random random = new Random(7);

  @Test
  void readsWhatTheJdkReads() {
    for (int i = 0; i < 50_000; i++) {
      StringBuilder text =
          new StringBuilder(Long.toString(random.nextLong() >> random.nextInt(60)));
      if (random.nextInt(4) > 0) {
        text.insert(1 + random.nextInt(text.length()), '.');
      }
      if (random.nextInt(3) == 0) {
        text.append(random.nextBoolean() ? 'e' : 'E')
            .append(random.nextInt(-120, 120) / (1 + i % 8));
      }
      assertReadAsByTheJdk(text.toString());
    }
  }

  @Test
  void roundsNumbersHalfWayBetweenTwoDoubles() {
    for (int i = 0; i < 10_000; i++) {
      double low = Math.scalb(1 + random.nextDouble(), random.nextInt(-4, 56));
      BigDecimal middle = new BigDecimal(low).add(new BigDecimal(Math.ulp(low) / 2));
      assertReadAsByTheJdk(middle.round(new MathContext(17 + i % 3)).toPlainString());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "-", ".", "e5", "1e", "1e+", "1e1x", "1..2", "1x5", " 1", "1f", "nan"})
  void refusesWhatIsNoNumber(String text) {
    assertEquals(Double.NaN, Doubles.parseSaturating(Slice.of(text)));
  }

  @Test
  void writesTheDigitsThatTheJdkWrites() {
    for (int i = 0; i < 60_000; i++) {
      double number =
          switch (i % 4) {
            case 0 -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-1000, 1000));
            case 1 -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-14, 54));
            case 2 -> Math.scalb((double) random.nextInt(1 << i % 30), -random.nextInt(40));
            default -> random.nextInt() / Math.pow(10, random.nextInt(14));
          };
      if (!Doubles.isWhole(number)) {
        assertEquals(
            BigDecimal.valueOf(number).stripTrailingZeros(),
            new BigDecimal(Doubles.format(number)).stripTrailingZeros());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-0.0, -0",
    "-Infinity, -inf",
    "0.30000000000000004, 0.30000000000000004",
    "0.001234567, 0.001234567",
    "0.0001234567, 1.234567e-4",
    "-1e-7, -1e-7",
    "1234.5678901, 1234.5678901",
    "12345.6789012, 1.23456789012e+4",
    "123456789012345.6, 123456789012345.6",
    "1234567890123e7, 12345678901230000000",
    "123456789012e8, 1.23456789012e+19",
    "1e100, 1e+100"
  })
  void laysDigitsOutAsValkeyDoes(double number, String text) {
    assertEquals(text, Doubles.format(number));
  }

  private static void assertReadAsByTheJdk(String text) {
    assertEquals(Double.parseDouble(text), Doubles.parseSaturating(Slice.of(text)), text);
  }
}
