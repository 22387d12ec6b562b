package dev.mayfly.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The settings of Valkey and Redis that have no effect here, read from foreign-settings.txt, which
 * explains its format. Their values are checked and kept as text for CONFIG GET and REWRITE.
 */
final class ForeignSettings {
  /** Takes only the value that switches the feature off. */
  record Refused(Type<String> form, String off, String reason) implements Type<String> {
    @Override
    public String describe() {
      return form.describe();
    }

    @Override
    public String parse(List<String> words, String current) {
      if (words.size() > 1 || !form.parse(words, current).equals(off)) {
        throw new ConfigException(reason + ", and it is not safe to go on without it");
      }
      return off;
    }

    @Override
    public List<List<String>> lines(String value) {
      return form.lines(value);
    }
  }

  private ForeignSettings() {}

  static List<Setting<?>> read() {
    List<Setting<?>> settings = new ArrayList<>();
    String reason = "";
    boolean refused = false;
    for (String line : text().lines().toList()) {
      if (line.startsWith("ignored: ") || line.startsWith("refused: ")) {
        refused = line.startsWith("refused");
        reason = line.substring(line.indexOf(' ') + 1);
      } else if (line.startsWith(" ")) {
        settings.add(declare(line.strip(), refused, reason));
      }
    }
    return settings;
  }

  private static Setting<String> declare(String row, boolean refused, String reason) {
    String[] columns = row.split(" ", 2);
    List<String> names = List.of(columns[0].split(",", -1));
    boolean hidden = columns.length == 1;
    List<String> values = List.of((hidden ? "" : columns[1].replace("\"", "")).split("\\|", -1));
    String standard = values.getFirst();
    Type<String> form = formOf(values, !hidden && columns[1].startsWith("\""));
    Setting<String> setting =
        Setting.of(
            names.getFirst(),
            refused ? new Refused(form, standard, reason) : form,
            standard,
            reason);
    names.stream().skip(1).forEach(setting::alias);
    return hidden ? setting.hide() : setting;
  }

  private static Type<String> formOf(List<String> values, boolean quoted) {
    String standard = values.getFirst();
    if (quoted) {
      return Types.text();
    }
    if (values.size() > 1) {
      return Types.choice(values, value -> value);
    }
    if (standard.equals("yes") || standard.equals("no")) {
      Type<Boolean> flag = Types.yesOrNo();
      return Types.word(
          "yes, no", word -> flag.format(flag.parse(List.of(word), false)), word -> word);
    }
    if (!standard.isEmpty() && standard.chars().allMatch(c -> c == '-' || Character.isDigit(c))) {
      return Types.word("number", ForeignSettings::number, word -> word);
    }
    return Types.words("words", words -> String.join(" ", words), ForeignSettings::split);
  }

  private static String number(String word) {
    return Long.toString(word.startsWith("-") ? Types.parseLong(word) : Types.parseSize(word));
  }

  private static List<String> split(String words) {
    return List.of(words.split(" ", -1));
  }

  private static String text() {
    try (InputStream table = ForeignSettings.class.getResourceAsStream("foreign-settings.txt")) {
      return new String(Objects.requireNonNull(table).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
