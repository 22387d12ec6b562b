package dev.mayfly.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each target briefly, on the same mutations of its seeds every time. */
class FuzzTest {
  private static final int MUTANTS = 400;
  private static final String EDGES = "\0\1\177\200\201\300\360\376\377-09\r\n\"\\%[(";

  @ParameterizedTest
  @EnumSource
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void seedsAreAcceptedAndTheirMutantsDoNoHarm(Targets each, @TempDir Path folder)
      throws IOException {
    try (Target target = each.opener.open(folder)) {
      List<String> seeds = target.seeds();
      for (String seed : seeds) {
        assertThat(run(target, seed)).as(quote(seed)).isTrue();
      }
      Random random = new Random(1);
      int accepted = 0;
      for (int i = 0; i < MUTANTS; i++) {
        accepted += run(target, mutant(seeds, random)) ? 1 : 0;
      }
      assertThat(accepted).as("some mutants pass and some are refused").isBetween(1, MUTANTS - 1);
    }
  }

  private static boolean run(Target target, String input) {
    try {
      return target.run(input);
    } catch (IOException | RuntimeException | Error fault) {
      throw new AssertionError("A fault on " + quote(input), fault);
    }
  }

  private static String mutant(List<String> seeds, Random random) {
    StringBuilder input = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
    do {
      int at = random.nextInt(input.length() + 1);
      String other = seeds.get(random.nextInt(seeds.size()));
      int from = random.nextInt(other.length());
      switch (random.nextInt(4)) {
        case 0 -> input.replace(at, at + 1, Character.toString(random.nextInt(256)));
        case 1 -> input.replace(at, at + 1, "" + EDGES.charAt(random.nextInt(EDGES.length())));
        case 2 -> input.delete(at, at + 1 + random.nextInt(8));
        default -> input.insert(at, other, from, Math.min(other.length(), from + 12));
      }
    } while (random.nextBoolean());
    return input.toString();
  }

  private static String quote(String input) {
    return Words.quote(input.getBytes(ISO_8859_1));
  }
}
