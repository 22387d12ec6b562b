package dev.mayfly.server.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PrefixTreeTest {
  @Test
  void agreesWithTryingEveryPrefix() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Map<Slice, Slice> prefixes = new HashMap<>();
      for (int left = random.nextInt(20); left > 0; left--) {
        Slice prefix = name(random);
        prefixes.put(prefix, prefix);
      }
      List<Slice> exceptions = List.of(name(random), name(random));
      PrefixTree<Slice> tree = new PrefixTree<>(prefixes, exceptions);
      for (int probe = 0; probe < 100; probe++) {
        Slice name = name(random);
        Slice longest =
            prefixes.keySet().stream()
                .filter(name::startsWith)
                .max(Comparator.comparingInt(Slice::length))
                .orElse(null);
        assertThat(tree.match(name)).isEqualTo(exceptions.contains(name) ? null : longest);
      }
    }
  }

  private static Slice name(Random random) {
    byte[] alphabet = {'a', 'a', 'a', 0, 127, -128};
    byte[] bytes = new byte[9];
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] = alphabet[random.nextInt(alphabet.length)];
    }
    return new Slice().set(bytes, 1, random.nextInt(8));
  }
}
