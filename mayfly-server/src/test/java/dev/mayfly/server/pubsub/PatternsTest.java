package dev.mayfly.server.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.text.Glob;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PatternsTest {
  private final Random random = new Random(3);

  @Test
  void findsWhatTryingEveryPatternFinds() {
    Patterns patterns = new Patterns();
    Set<Slice> model = new HashSet<>();
    int matches = 0;
    for (int step = 0; step < 1000; step++) {
      Slice pattern = text("aab*?[\\");
      if (model.remove(pattern)) {
        patterns.remove(pattern);
      } else {
        model.add(pattern);
        patterns.add(pattern);
      }
      Slice channel = text("aab*");
      Slice[] expected = model.stream().filter(p -> Glob.matches(p, channel)).toArray(Slice[]::new);
      assertThat(patterns.matching(channel)).containsExactlyInAnyOrder(expected);
      matches += expected.length;
    }
    assertThat(matches).isGreaterThan(1000);
  }

  /** Some begin with about as many bytes as the longest prefix has. */
  private Slice text(String alphabet) {
    StringBuilder text = new StringBuilder(random.nextInt(4) == 0 ? "a".repeat(62) : "");
    random
        .ints(random.nextInt(4), 0, alphabet.length())
        .forEach(i -> text.append(alphabet.charAt(i)));
    return Slice.of(text.toString());
  }
}
