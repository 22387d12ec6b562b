package dev.mayfly.server.config;

import dev.mayfly.server.text.Words;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The usual types of setting, with Valkey's error texts. */
public final class Types {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,19})(?:([kmg])(b?)|b?)", Pattern.CASE_INSENSITIVE);

  private Types() {}

  /** A type of exactly one word. */
  public static <T> Type<T> word(
      String forms, Function<String, T> reader, Function<T, String> writer) {
    return new Type<>() {
      @Override
      public String describe() {
        return forms;
      }

      @Override
      public T parse(List<String> words, T current) {
        if (words.size() != 1) {
          throw new ConfigException("wrong number of arguments");
        }
        return reader.apply(words.getFirst());
      }

      @Override
      public List<List<String>> lines(T value) {
        return List.of(List.of(writer.apply(value)));
      }
    };
  }

  /** A type of any number of words, in one directive. The empty word stands for none. */
  public static <T> Type<T> words(
      String forms, Function<List<String>, T> reader, Function<T, List<String>> writer) {
    return new Type<>() {
      @Override
      public String describe() {
        return forms;
      }

      @Override
      public T parse(List<String> words, T current) {
        return reader.apply(words);
      }

      @Override
      public List<List<String>> lines(T value) {
        List<String> words = writer.apply(value);
        return List.of(words.isEmpty() ? List.of("") : words);
      }

      @Override
      public boolean takesManyWords() {
        return true;
      }
    };
  }

  public static Type<List<String>> words(String forms) {
    return words(forms, List::copyOf, words -> words);
  }

  /** A list that each directive adds to. {@code reader} gives the items of one directive. */
  public static <E> Type<List<E>> repeated(
      String forms, Function<List<String>, List<E>> reader, Function<E, List<String>> writer) {
    return new Type<>() {
      @Override
      public String describe() {
        return forms;
      }

      @Override
      public List<E> parse(List<String> words, List<E> current) {
        return append(words, List.of());
      }

      @Override
      public List<E> append(List<String> words, List<E> current) {
        return words.isEmpty()
            ? List.of()
            : Stream.concat(current.stream(), reader.apply(words).stream()).toList();
      }

      @Override
      public List<List<String>> lines(List<E> items) {
        return items.isEmpty() ? List.of(List.of("")) : items.stream().map(writer).toList();
      }

      @Override
      public String format(List<E> items) {
        return items.stream()
            .flatMap(item -> writer.apply(item).stream())
            .map(Words::quoteIfNeeded)
            .collect(Collectors.joining(" "));
      }

      @Override
      public boolean takesManyWords() {
        return true;
      }

      @Override
      public boolean repeats() {
        return true;
      }
    };
  }

  public static Type<String> text() {
    return word("text", text -> text, text -> text);
  }

  public static Type<Boolean> yesOrNo() {
    return word("yes, no", Types::parseYesOrNo, yes -> yes ? "yes" : "no");
  }

  public static Type<Integer> integer(int min, int max) {
    return word(range(min, max), word -> (int) within(parseLong(word), min, max), String::valueOf);
  }

  public static Type<Long> longInteger(long min, long max) {
    return word(range(min, max), word -> within(parseLong(word), min, max), String::valueOf);
  }

  /** A count of bytes, such as {@code 512}, {@code 100m} or {@code 1GB}. */
  public static Type<Long> size(long min, long max) {
    String forms = min == 0 && max == Long.MAX_VALUE ? "size" : "size, " + range(min, max);
    return word(forms, word -> within(parseSize(word), min, max), String::valueOf);
  }

  /** One of an enum's constants, spelt in lower case with hyphens. */
  public static <E extends Enum<E>> Type<E> choice(Class<E> constants) {
    return choice(List.of(constants.getEnumConstants()), Types::spell);
  }

  public static <T> Type<T> choice(List<T> choices, Function<T, String> speller) {
    Map<String, T> byName = new HashMap<>();
    choices.forEach(choice -> byName.put(speller.apply(choice).toLowerCase(Locale.ROOT), choice));
    String forms = choices.stream().map(speller).collect(Collectors.joining(", "));
    return word(
        forms,
        word -> {
          T choice = byName.get(word.toLowerCase(Locale.ROOT));
          if (choice == null) {
            throw new ConfigException("argument(s) must be one of the following: " + forms);
          }
          return choice;
        },
        speller);
  }

  /** A directory that exists, as an absolute path. */
  public static Type<Path> directory() {
    return word("path", Types::parseDirectory, Path::toString);
  }

  /** An enum constant as settings and INFO spell it. */
  public static String spell(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Reads a size: k, m and g are powers of 1000, and kb, mb and gb powers of 1024. */
  public static long parseSize(String word) {
    Matcher size = SIZE.matcher(word);
    try {
      if (size.matches()) {
        String unit = size.group(2);
        long bytes = Long.parseLong(size.group(1));
        if (unit == null) {
          return bytes;
        }
        int power = "kmg".indexOf(unit.toLowerCase(Locale.ROOT)) + 1;
        return Math.multiplyExact(
            bytes, Math.powExact(size.group(3).isEmpty() ? 1000L : 1024L, power));
      }
    } catch (NumberFormatException | ArithmeticException tooLarge) {
      throw new ConfigException("argument must be a memory value", tooLarge);
    }
    throw new ConfigException("argument must be a memory value");
  }

  public static long parseLong(String word) {
    try {
      return Long.parseLong(word);
    } catch (NumberFormatException e) {
      throw new ConfigException("argument couldn't be parsed into an integer", e);
    }
  }

  static Path parsePath(String word) {
    try {
      return Path.of(word);
    } catch (InvalidPathException e) {
      throw new ConfigException("not a valid path: " + e.getReason(), e);
    }
  }

  private static Path parseDirectory(String word) {
    Path directory = parsePath(word).toAbsolutePath().normalize();
    if (word.isEmpty() || !Files.isDirectory(directory)) {
      throw new ConfigException("No such file or directory");
    }
    return directory;
  }

  private static boolean parseYesOrNo(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "yes" -> true;
      case "no" -> false;
      default -> throw new ConfigException("argument must be 'yes' or 'no'");
    };
  }

  private static long within(long value, long min, long max) {
    if (value < min || value > max) {
      throw new ConfigException("argument must be between " + min + " and " + max + " inclusive");
    }
    return value;
  }

  private static String range(long min, long max) {
    return max == Integer.MAX_VALUE || max == Long.MAX_VALUE
        ? min + " or more"
        : min + " to " + max;
  }
}
