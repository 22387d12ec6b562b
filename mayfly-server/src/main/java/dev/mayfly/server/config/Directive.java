package dev.mayfly.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.text.Words;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** One line of a config file, or one flag: a name and the words after it. */
public record Directive(String name, List<String> words) {
  /** Reads a line. A blank line or a comment gives nothing. */
  static Optional<Directive> parse(byte[] line) {
    if (new String(line, UTF_8).stripLeading().startsWith("#")) {
      return Optional.empty();
    }
    List<String> words = split(line);
    return words.isEmpty()
        ? Optional.empty()
        : Optional.of(new Directive(words.getFirst(), words.subList(1, words.size())));
  }

  /** Decodes strictly: with replacement characters, two different passwords would become one. */
  public static String decode(byte[] word) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(word)).toString();
    } catch (CharacterCodingException e) {
      throw new ConfigException("argument must be UTF-8 text", e);
    }
  }

  /** The words as {@code type} wants them: {@code --save "60 1"} means {@code --save 60 1}. */
  static List<String> wordsFor(Type<?> type, List<String> given) {
    return type.takesManyWords() && given.size() == 1
        ? split(given.getFirst().getBytes(UTF_8))
        : given;
  }

  boolean isInclude() {
    return name.equalsIgnoreCase("include");
  }

  /** The line that reads back as this directive. */
  String toLine() {
    return words.stream()
        .map(Words::quoteIfNeeded)
        .collect(Collectors.joining(" ", name + " ", ""));
  }

  private static List<String> split(byte[] line) {
    List<byte[]> words = Words.split(line, 0, line.length);
    if (words == null) {
      throw new ConfigException("unbalanced quotes");
    }
    return words.stream().map(Directive::decode).toList();
  }
}
