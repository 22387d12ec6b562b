package dev.mayfly.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A suite's figures side by side, with Mayfly's as a multiple of the better peer's. */
final class Table {
  /** Runs differ by more than a fourth digit would claim. */
  private static final MathContext PRECISION = new MathContext(3);

  private final Set<Contender> contenders = EnumSet.noneOf(Contender.class);
  private final Map<String, Map<Contender, Figure>> lines = new LinkedHashMap<>();

  void add(Contender contender, List<Figure> figures) {
    contenders.add(contender);
    for (Figure figure : figures) {
      lines
          .computeIfAbsent(figure.name(), _ -> new EnumMap<>(Contender.class))
          .put(contender, figure);
    }
  }

  String toMarkdown() {
    boolean compares = contenders.contains(Contender.MAYFLY) && contenders.size() > 1;
    List<String> titles = new ArrayList<>(contenders.stream().map(Contender::product).toList());
    if (compares) {
      titles.add("mayfly / better peer");
    }
    StringBuilder text = new StringBuilder(line("", titles));
    text.append("|---|").append("--:|".repeat(titles.size())).append('\n');
    lines.forEach(
        (name, figures) -> {
          List<String> cells = new ArrayList<>();
          for (Contender contender : contenders) {
            Figure figure = figures.get(contender);
            cells.add(figure == null ? "" : number(figure.value()));
          }
          if (compares) {
            cells.add(ratio(figures));
          }
          text.append(line(name, cells));
        });
    return text.toString();
  }

  private static String ratio(Map<Contender, Figure> figures) {
    Figure ours = figures.get(Contender.MAYFLY);
    if (ours == null) {
      return "";
    }
    return figures.entrySet().stream()
        .filter(entry -> entry.getKey() != Contender.MAYFLY)
        .map(entry -> entry.getValue().value())
        .max(
            ours.higherIsBetter()
                ? Comparator.<Double>naturalOrder()
                : Comparator.<Double>reverseOrder())
        .filter(best -> best > 0)
        .map(best -> String.format(Locale.ROOT, "%.2f", ours.value() / best))
        .orElse("");
  }

  private static String number(double value) {
    if (!Double.isFinite(value)) {
      return "over the limit";
    }
    BigDecimal rounded = new BigDecimal(value, PRECISION).stripTrailingZeros();
    return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
  }

  private static String line(String name, List<String> cells) {
    return "| " + name + " | " + String.join(" | ", cells) + " |\n";
  }
}
