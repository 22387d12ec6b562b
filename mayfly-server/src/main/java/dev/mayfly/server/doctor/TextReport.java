package dev.mayfly.server.doctor;

import dev.mayfly.server.doctor.Report.Finding;
import dev.mayfly.server.doctor.Report.Prefix;
import dev.mayfly.server.doctor.Report.Spread;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Prints a report for a person at a terminal. */
final class TextReport {
  private static final List<String> HEADINGS =
      List.of("PREFIX", "KEYS", "MEMORY", "NO TTL", "TTL MIN", "MEDIAN", "MAX");
  private static final Pattern LINE_OF_PROSE = Pattern.compile("(.{1,76})(?: |$)");

  private final Report report;
  private final PrintWriter out;

  TextReport(Report report, PrintWriter out) {
    this.report = report;
    this.out = out;
  }

  void print(String address) {
    printServer(address);
    if (!report.prefixes().isEmpty()) {
      out.println();
      printPrefixes();
    }
    int number = 0;
    for (Finding finding : report.findings()) {
      out.println();
      printFinding(++number, finding);
    }
    out.println();
    out.println(number == 0 ? "No findings." : number == 1 ? "1 finding." : number + " findings.");
  }

  private void printServer(String address) {
    ServerFacts server = report.server();
    out.printf("%s %s at %s%n", server.product(), server.version(), address);
    out.printf(
        "%s, %s without a TTL. %s used, %s, %s.%n",
        Units.keys(server.keys()),
        Units.count(server.keys() - server.keysWithTtl()),
        Units.size(server.usedMemoryBytes()),
        server.maxmemoryBytes() == 0 ? "no limit" : "limit " + Units.size(server.maxmemoryBytes()),
        server.maxmemoryPolicy());
    if (report.estimated()) {
      out.printf(
          "~ marks an estimate from a sample of %s keys.%n", Units.count(report.sampledKeys()));
    }
  }

  private void printPrefixes() {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    report.prefixes().forEach(prefix -> rows.add(cells(prefix)));
    StringBuilder format = new StringBuilder();
    for (int column = 0; column < HEADINGS.size(); column++) {
      int width = 0;
      for (List<String> row : rows) {
        width = Math.max(width, row.get(column).length());
      }
      format.append(column == 0 ? "%-" : "   %").append(width).append('s');
    }
    rows.forEach(row -> out.println(format.toString().formatted(row.toArray())));
  }

  private List<String> cells(Prefix prefix) {
    Long bytes = prefix.memoryBytes();
    Spread ttl = prefix.ttlMillis();
    return List.of(
        prefix.prefix().isEmpty() ? "(other)" : prefix.prefix(),
        figure(Units.count(prefix.keys())),
        bytes == null ? "-" : figure(Units.size(bytes)),
        figure(Units.percent(prefix.keysWithoutTtl(), prefix.keys())),
        ttl == null ? "-" : figure(Units.duration(ttl.min())),
        ttl == null ? "-" : figure(Units.duration(ttl.median())),
        ttl == null ? "-" : figure(Units.duration(ttl.max())));
  }

  private void printFinding(int number, Finding finding) {
    out.printf("%d. %s [%s]%n", number, finding.title(), finding.id());
    finding.evidence().forEach(evidence -> out.println("   - " + evidence));
    LINE_OF_PROSE.matcher(finding.remedy()).results().forEach(m -> out.println("   " + m.group(1)));
    finding.config().forEach(line -> out.println("       " + line));
  }

  private String figure(String figure) {
    return Units.marked(figure, report.estimated());
  }
}
