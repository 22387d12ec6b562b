package dev.mayfly.server.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyGroupTest {
  @Test
  void aPrefixGrowsOverKindsButNotOverIdentifiers() {
    assertThat(prefixes(i -> "user:" + i + ":name")).containsExactly("user:");
    assertThat(prefixes(i -> (i % 4 == 0 ? "shop:cart:" : "shop:item:") + i))
        .containsExactly("shop:item:", "shop:cart:");
    assertThat(prefixes(i -> "products::" + i)).containsExactly("products::");
    assertThat(prefixes(i -> "my-app:" + i)).containsExactly("my-app:");
    assertThat(prefixes(i -> "session_" + i + "_a")).containsExactly("session_");
  }

  @Test
  void namesWithNothingInCommonAreOneGroup() {
    assertThat(prefixes(i -> i + "-id")).containsExactly("");
    assertThat(prefixes(Integer::toString)).containsExactly("");
    assertThat(prefixes(i -> i % 100 + ":" + i)).hasSize(21).endsWith("");
  }

  private static List<String> prefixes(IntFunction<String> name) {
    List<KeyGroup> groups =
        KeyGroup.of(
            IntStream.range(0, 1000)
                .mapToObj(i -> new SampledKey(name.apply(i), 1, 1, 50, 1))
                .toList());
    assertThat(groups.stream().mapToLong(KeyGroup::keys).sum()).isEqualTo(1000);
    return groups.stream().map(KeyGroup::prefix).toList();
  }
}
