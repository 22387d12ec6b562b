package dev.mayfly.server.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EffectsTest {
  @Test
  void removalsOutliveTheCommandsAroundThem() {
    Effects effects = new Effects();
    effects.begin(0).add("INCR").add("earlier");
    effects.begin(1).add("INCR").add("dropped");
    effects.beginRemoval(2).add("DEL").add("a");
    effects.begin(3).add("INCR").add("dropped");
    effects.beginRemoval(4).add("HDEL").add("h").add("f");
    effects.begin(5).add("INCR").add("dropped");
    effects.keepOnlyRemovalsFrom(1);
    effects.begin(6).add("INCR").add("later");
    assertThat(IntStream.range(0, effects.count()).mapToObj(at -> describe(effects, at)))
        .containsExactly("0 2 INCR earlier", "2 2 DEL a", "4 3 HDEL h f", "6 2 INCR later");
  }

  private static String describe(Effects effects, int at) {
    String words = effects.encodedWords(at).toString().replaceAll("\\$\\d+\r\n(.*)\r\n", " $1");
    return effects.database(at) + " " + effects.wordCount(at) + words;
  }
}
