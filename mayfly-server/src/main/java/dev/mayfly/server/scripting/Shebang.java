package dev.mayfly.server.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.text.Words;
import java.util.Arrays;
import java.util.List;

/**
 * A first line such as {@code #!lua name=limits}.
 *
 * @param options the words after the engine's name
 * @param body the source without that line's text, so that line numbers stay right
 */
@SuppressWarnings("ArrayRecordComponent")
record Shebang(String engine, List<String> options, byte[] body) {
  static boolean begins(byte[] source) {
    return source.length >= 2 && source[0] == '#' && source[1] == '!';
  }

  /**
   * Throws the first problem if the line has no end, and the second if its quotes are unbalanced.
   */
  static Shebang parse(byte[] source, String unfinished, String unbalanced) {
    int end = 0;
    while (end < source.length && source[end] != '\n') {
      end++;
    }
    if (end == source.length) {
      throw CommandError.of(unfinished);
    }
    List<byte[]> split = Words.split(source, 0, end);
    if (split == null) {
      throw CommandError.of(unbalanced);
    }
    List<String> words = split.stream().map(word -> new String(word, ISO_8859_1)).toList();
    byte[] body = Arrays.copyOfRange(source, end, source.length);
    return new Shebang(words.getFirst().substring(2), words.subList(1, words.size()), body);
  }

  boolean namesLua() {
    return engine.equalsIgnoreCase("lua");
  }
}
