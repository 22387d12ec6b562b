package dev.mayfly.bench;

import java.util.ArrayList;
import java.util.List;

/** Measurements that make one table, each of which can be run by its name. */
public interface Suite {
  String name();

  List<String> rows();

  /** Measures the chosen rows on one server. Figures of the same name are set side by side. */
  List<Figure> measure(Contender contender, List<String> rows) throws Exception;

  default List<Contender> contenders() {
    return List.of(Contender.values());
  }

  /** A measurement that shares nothing with the others of its suite. */
  record Row(String name, Measurement measurement) {}

  @FunctionalInterface
  interface Measurement {
    List<Figure> take(Contender contender) throws Exception;
  }

  /** A suite that runs on every server. */
  static Suite of(String name, Row... rows) {
    return new OfRows(name, List.of(Contender.values()), List.of(rows));
  }

  /** A suite that has no counterpart in the peers, such as one that runs in process. */
  static Suite ofMayfly(String name, Row... rows) {
    return new OfRows(name, List.of(Contender.MAYFLY), List.of(rows));
  }

  record OfRows(String name, List<Contender> contenders, List<Row> all) implements Suite {
    @Override
    public List<String> rows() {
      return all.stream().map(Row::name).toList();
    }

    @Override
    public List<Figure> measure(Contender contender, List<String> rows) throws Exception {
      List<Figure> figures = new ArrayList<>();
      for (Row row : all) {
        if (rows.contains(row.name)) {
          figures.addAll(row.measurement.take(contender));
        }
      }
      return figures;
    }
  }
}
