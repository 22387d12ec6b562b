package dev.mayfly.server.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class GlobTest {
  @Test
  void agreesWithValkeyOnRandomPatterns() {
    Random random = new Random(7);
    List<String> keys =
        Stream.generate(() -> text(random, "aabc-]^\\[", 4)).limit(200).distinct().toList();
    try (ServerProcess valkey = Peer.VALKEY.start();
        Jedis client = new Jedis("127.0.0.1", valkey.port())) {
      keys.forEach(key -> client.set(key, ""));
      for (int round = 0; round < 1500; round++) {
        String pattern = text(random, "abc**?[[]]^-\\", 7);
        assertThat(keys.stream().filter(key -> matches(pattern, key)).collect(Collectors.toSet()))
            .as(pattern)
            .isEqualTo(client.keys(pattern));
      }
    }
  }

  @Test
  void ignoresCaseOnlyWhenAsked() {
    assertThat(Glob.matchesIgnoringCase("Max[A-N]*", "maxmemory")).isTrue();
    assertThat(matches("Max*", "maxmemory")).isFalse();
  }

  @Test
  void looksOnlyInsideTheGivenRanges() {
    byte[] bytes = "xa*bx-a12b-".getBytes(UTF_8);
    assertThat(Glob.matches(new Slice().set(bytes, 1, 3), new Slice().set(bytes, 6, 4))).isTrue();
    assertThat(Glob.matches(new Slice().set(bytes, 1, 3), new Slice().set(bytes, 6, 5))).isFalse();
    assertThat(Glob.matches(new Slice().set(bytes, 2, 1), new Slice().set(bytes, 6, 0))).isTrue();
  }

  @Test
  void manyStarsNeitherRecurseNorExplode() {
    assertThat(matches("a*".repeat(50_000) + "b", "a".repeat(100_000))).isFalse();
  }

  @Test
  void moreThanAThousandStarsMatchNothing() {
    assertThat(matches("**?".repeat(1000), "a".repeat(2000))).isTrue();
    assertThat(matches("*?".repeat(1001), "a".repeat(2000))).isFalse();
  }

  private static boolean matches(String pattern, String text) {
    return Glob.matches(Slice.of(pattern), Slice.of(text));
  }

  private static String text(Random random, String alphabet, int maxLength) {
    return random
        .ints(1 + random.nextInt(maxLength), 0, alphabet.length())
        .mapToObj(at -> alphabet.substring(at, at + 1))
        .collect(Collectors.joining());
  }
}
