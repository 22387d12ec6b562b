package dev.mayfly.server.admin;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.doctor.RuleSummary;
import dev.mayfly.server.doctor.ServerFacts;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes INFO and RULE STATS in Prometheus's text format. */
final class Metrics {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private Metrics() {}

  static byte[] render(Info info, List<RuleSummary> rules) {
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    ServerFacts server = ServerFacts.of(info);
    Labels facts =
        Labels.of(
            "version", server.version(),
            "role", info.text("role"),
            "maxmemory_policy", server.maxmemoryPolicy());
    all.metricSnapshot(gauge("server", "Always 1. The labels describe it", Map.of(facts, 1.0)));

    for (Metric metric : Metric.ALL) {
      Map<Labels, Double> values = new HashMap<>();
      rows(metric.scope(), info, rules)
          .forEach(
              (labels, row) -> {
                if (row.has(metric.field())) {
                  values.put(labels, row.decimal(metric.field()) / metric.perUnit());
                }
              });
      if (!values.isEmpty()) {
        all.metricSnapshot(
            metric.name().endsWith("_total")
                ? counter(metric.name().replaceFirst("_total$", ""), metric.help(), values)
                : gauge(metric.name(), metric.help(), values));
      }
    }

    var text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, all.build());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }

  private static Map<Labels, Info> rows(Metric.Scope scope, Info info, List<RuleSummary> rules) {
    return switch (scope) {
      case SERVER -> Map.of(Labels.EMPTY, info);
      case DATABASE -> labelled("db", info.table("db"));
      case COMMAND -> labelled("command", info.table("cmdstat_"));
      case RULE -> {
        Map<String, Info> byPrefix = new HashMap<>();
        for (RuleSummary rule : rules) {
          Map<String, String> fields = new HashMap<>();
          rule.counters().forEach((name, count) -> fields.put(name, count.toString()));
          byPrefix.put(rule.prefix(), new Info(fields));
        }
        yield labelled("prefix", byPrefix);
      }
    };
  }

  private static Map<Labels, Info> labelled(String label, Map<String, Info> table) {
    Map<Labels, Info> rows = new HashMap<>();
    table.forEach((name, row) -> rows.put(Labels.of(label, name), row));
    return rows;
  }

  private static MetricSnapshot counter(String name, String help, Map<Labels, Double> values) {
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name("mayfly_" + name).help(help);
    values.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
    return counter.build();
  }

  private static MetricSnapshot gauge(String name, String help, Map<Labels, Double> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name("mayfly_" + name).help(help);
    values.forEach(
        (labels, value) ->
            gauge.dataPoint(GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
    return gauge.build();
  }
}
