package dev.mayfly.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.text.Glob;
import dev.mayfly.server.text.Words;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Applies files and flags to a {@link Config}, later ones over earlier ones. An error names the
 * line and the setting but not the value, which may be a password.
 */
final class ConfigReader {
  private final Config config;
  private final Set<Path> beingRead = new HashSet<>();

  ConfigReader(Config config) {
    this.config = config;
  }

  void readFile(Path file) {
    try {
      Path identity = Files.isRegularFile(file) ? file.toRealPath() : file;
      if (!beingRead.add(identity)) {
        throw new ConfigException(file + " includes itself");
      }
      read(file.toString(), ConfigText.read(file));
      beingRead.remove(identity);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** A flag takes the arguments up to the next flag. A lone hyphen, first or last, reads stdin. */
  void readFlags(List<String> arguments) {
    boolean stdinFirst = !arguments.isEmpty() && arguments.getFirst().equals("-");
    boolean stdinLast = !stdinFirst && !arguments.isEmpty() && arguments.getLast().equals("-");
    List<String> flags =
        arguments.subList(stdinFirst ? 1 : 0, arguments.size() - (stdinLast ? 1 : 0));
    if (stdinFirst || stdinLast) {
      try {
        read("standard input", ConfigText.read(System.in));
      } catch (IOException e) {
        throw unreadable("standard input", e);
      }
    }
    int at = 0;
    while (at < flags.size()) {
      at = readFlag(flags, at);
    }
  }

  /** Applies the flag at {@code start}, and returns where the next one starts. */
  private int readFlag(List<String> flags, int start) {
    String flag = flags.get(start);
    if (!flag.startsWith("--")) {
      throw new ConfigException(
          Words.quoteIfNeeded(flag)
              + ": expected a flag such as --port; one config file may come first");
    }
    String[] nameAndValue = flag.substring(2).split("=", 2);
    String name = nameAndValue[0].split(" ", 2)[0];
    try {
      List<String> words = new ArrayList<>();
      if (!name.equals(nameAndValue[0])) {
        Directive.parse(flag.substring(2).getBytes(UTF_8))
            .ifPresent(whole -> words.addAll(whole.words()));
      } else if (nameAndValue.length == 2) {
        words.add(nameAndValue[1]);
      }
      int next = start + 1;
      while (next < flags.size() && isValue(flags.get(next), words.isEmpty())) {
        words.add(flags.get(next++));
      }
      apply(new Directive(name, words));
      return next;
    } catch (ConfigException e) {
      throw new ConfigException(Words.quoteIfNeeded("--" + name) + ": " + e.getMessage(), e);
    }
  }

  /** A first value may start with two hyphens, as a password might, unless it is a known flag. */
  private static boolean isValue(String argument, boolean isFirst) {
    return !argument.startsWith("--") || (isFirst && Catalog.find(argument.substring(2)).isEmpty());
  }

  private void read(String source, ConfigText text) {
    int number = 0;
    for (String line : text.lines()) {
      number++;
      String place = source + ", line " + number;
      try {
        Directive directive = ConfigText.directive(line).orElse(null);
        if (directive != null) {
          String[] nameAndMore = directive.name().split("[=:\\h]", 2);
          place += ": " + Words.quoteIfNeeded(nameAndMore[0]);
          if (nameAndMore.length > 1) {
            throw new ConfigException("only spaces and tabs may follow the name");
          }
          apply(directive);
        }
      } catch (ConfigException e) {
        throw new ConfigException(place + ": " + e.getMessage(), e);
      }
    }
  }

  private void apply(Directive directive) {
    if (directive.isInclude()) {
      include(Types.text().parse(directive.words(), ""));
    } else {
      config.with(directive.name(), directive.words().toArray(String[]::new));
    }
  }

  /** The last part of the path may be a wildcard. Its matches are read in order of name. */
  private void include(String name) {
    Path path = config.get(Settings.DIR).resolve(Types.parsePath(name));
    String pattern = Objects.toString(path.getFileName(), "");
    Path folder = path.getParent();
    if (folder == null || !pattern.matches(".*[*?\\[].*")) {
      readFile(path);
    } else if (Files.isDirectory(folder)) {
      List<Path> matches = new ArrayList<>();
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
        files.forEach(matches::add);
      } catch (IOException e) {
        throw unreadable(folder, e);
      }
      matches.stream().filter(file -> isMatch(pattern, file)).sorted().forEach(this::readFile);
    }
  }

  /** As in a shell, a wildcard passes over hidden files, such as an editor's. */
  private static boolean isMatch(String pattern, Path file) {
    String name = String.valueOf(file.getFileName());
    return name.startsWith(".") == pattern.startsWith(".")
        && Glob.matches(Slice.of(pattern.getBytes(UTF_8)), Slice.of(name.getBytes(UTF_8)));
  }

  private static ConfigException unreadable(Object source, IOException cause) {
    return new ConfigException("cannot read " + source + ": " + ConfigText.reason(cause), cause);
  }
}
