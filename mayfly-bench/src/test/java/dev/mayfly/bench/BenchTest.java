package dev.mayfly.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class BenchTest {
  @Test
  void everyNameSelectsOneThing() {
    assertThat(
            Suites.ALL.stream()
                .flatMap(suite -> Stream.concat(Stream.of(suite.name()), suite.rows().stream())))
        .doesNotHaveDuplicates();
    assertThat(Bench.select(Expiry.SUITE, List.of("avalanche", "strings")))
        .containsExactly("avalanche");
    assertThat(Bench.select(Expiry.SUITE, List.of("expiry")))
        .containsExactly("lateness", "avalanche");
  }

  @Test
  void mayflyIsComparedWithTheBetterPeer() {
    Table table = new Table();
    table.add(Contender.MAYFLY, List.of(Figure.gain("speed", 3004), Figure.cost("size", 0.5)));
    table.add(
        Contender.VALKEY,
        List.of(Figure.gain("speed", 1500), Figure.cost("size", Double.POSITIVE_INFINITY)));
    table.add(Contender.REDIS, List.of(Figure.gain("speed", 1000), Figure.cost("size", 2)));

    assertThat(table.toMarkdown().lines().skip(2))
        .containsExactly(
            "| speed | 3,000 | 1,500 | 1,000 | 2.00 |",
            "| size | 0.5 | over the limit | 2 | 0.25 |");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFillWritesEachKeyOnce() throws IOException {
    try (Trial trial = new Trial(Contender.VALKEY)) {
      Load.fill(trial, "APPEND key:{n} '{v3} x'", 1000);

      assertThat(trial.client().dbSize()).isEqualTo(1000);
      assertThat(trial.client().get("key:000000000999")).isEqualTo("vvv x");
      assertThat(trial.peakResidentBytes()).isGreaterThan(1 << 20);
    }
  }
}
