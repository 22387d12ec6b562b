package dev.mayfly.server.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void splitsAtBlanksOutsideQuotes() {
    assertThat(split("  set\t'a b'  \"\" c\r\n")).containsExactly("set", "a b", "", "c");
    assertThat(split("a\"b c\"d 'e'\"f\"")).containsExactly("ab cd", "ef");
    assertThat(split(" \t")).isEmpty();
  }

  @Test
  void escapesDependOnTheQuote() {
    assertThat(split("\"\\x41\\n\\\"\\q\\x4\"")).containsExactly("A\n\"qx4");
    assertThat(split("'\\'\\n' a\\n")).containsExactly("'\\n", "a\\n");
  }

  @Test
  void anOpenQuoteIsRefused() {
    assertThat(split("get \"a")).isNull();
    assertThat(split("get 'a\\'")).isNull();
    assertThat(split("get \"a\\")).isNull();
  }

  @Test
  void anyBytesComeBackFromQuotes() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      byte[] word = new byte[random.nextInt(12)];
      random.nextBytes(word);
      byte[] line = ("\"" + Words.quote(word) + "\"").getBytes(ISO_8859_1);
      assertThat(Words.split(line, 1, line.length - 1)).containsExactly(word);
    }
  }

  private static List<String> split(String line) {
    List<byte[]> words = Words.split(line.getBytes(ISO_8859_1), 0, line.length());
    return words == null ? null : words.stream().map(word -> new String(word, ISO_8859_1)).toList();
  }
}
