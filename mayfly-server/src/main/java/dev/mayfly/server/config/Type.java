package dev.mayfly.server.config;

import java.util.List;
import java.util.stream.Collectors;

/** How a kind of value is read from words and written back. {@link Types} has the usual ones. */
public interface Type<T> {
  /** The forms that it takes, for the manual. */
  String describe();

  /**
   * The value after the words of one directive, or of one CONFIG SET.
   *
   * @throws ConfigException if they are not valid
   */
  T parse(List<String> words, T current);

  /** The directives that set {@code value}, each as the words after the setting's name. */
  List<List<String>> lines(T value);

  /** The value as CONFIG GET shows it. */
  default String format(T value) {
    return lines(value).stream().flatMap(List::stream).collect(Collectors.joining(" "));
  }

  /** Whether a value that comes as one word, from CONFIG SET or a flag, is split at its blanks. */
  default boolean takesManyWords() {
    return false;
  }

  /**
   * Whether a second directive adds to the first instead of replacing it. Such a type overrides
   * {@link #append}, and the empty word clears it.
   */
  default boolean repeats() {
    return false;
  }

  /** The value after a second or later directive. */
  default T append(List<String> words, T current) {
    return parse(words, current);
  }
}
