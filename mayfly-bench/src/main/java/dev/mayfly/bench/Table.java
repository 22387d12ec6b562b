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
import java.util.function.Function;

/** A suite's figures side by side, with Mayfly's as a multiple of the better peer's. */
final class Table {
  /** Runs differ by more than a fourth digit would claim. */
  private static final MathContext PRECISION = new MathContext(3);

  /** A column of the text, and what it shows of the figures under {@code heading} in a line. */
  private record Column(
      String title, String heading, Function<Map<Contender, Figure>, String> cell) {}

  private final Map<String, Set<Contender>> headings = new LinkedHashMap<>();
  private final Map<String, Map<String, Map<Contender, Figure>>> lines = new LinkedHashMap<>();

  void add(Contender contender, List<Figure> figures) {
    for (Figure figure : figures) {
      headings
          .computeIfAbsent(figure.column(), _ -> EnumSet.noneOf(Contender.class))
          .add(contender);
      lines
          .computeIfAbsent(figure.name(), _ -> new LinkedHashMap<>())
          .computeIfAbsent(figure.column(), _ -> new EnumMap<>(Contender.class))
          .put(contender, figure);
    }
  }

  String toMarkdown() {
    List<Column> columns = columns();
    StringBuilder text = new StringBuilder(line("", columns, Column::title));
    text.append("|---|").append("--:|".repeat(columns.size())).append('\n');
    lines.forEach(
        (name, figures) ->
            text.append(
                line(
                    name,
                    columns,
                    at -> at.cell.apply(figures.getOrDefault(at.heading, Map.of())))));
    return text.toString();
  }

  private List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    headings.forEach(
        (heading, contenders) -> {
          String prefix = heading.isEmpty() ? "" : heading + ": ";
          for (Contender contender : contenders) {
            columns.add(
                new Column(prefix + contender.product(), heading, all -> value(all, contender)));
            prefix = "";
          }
          if (contenders.contains(Contender.MAYFLY) && contenders.size() > 1) {
            columns.add(new Column("ratio", heading, Table::ratio));
          }
        });
    return columns;
  }

  private static String value(Map<Contender, Figure> figures, Contender contender) {
    Figure figure = figures.get(contender);
    return figure == null ? "" : number(figure.value());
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

  private static String line(String name, List<Column> columns, Function<Column, String> cell) {
    return "| " + name + " | " + String.join(" | ", columns.stream().map(cell).toList()) + " |\n";
  }
}
