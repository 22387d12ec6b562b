package dev.mayfly.server.doctor;

import dev.mayfly.server.client.Bulk;
import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.Replies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A lifetime rule as printable text, with its counters from RULE STATS. */
public record RuleSummary(String prefix, String options, Map<String, Long> counters) {

  /** The server's rules: none if it has no such thing, or does not show them to this user. */
  public static List<RuleSummary> read(Endpoint server) {
    Map<Bulk, Map<String, Long>> counters = new HashMap<>();
    for (Map<String, @Nullable Object> row : rows(server.call("RULE", "STATS"))) {
      Map<String, Long> numbers = new LinkedHashMap<>();
      for (Map.Entry<String, @Nullable Object> field : row.entrySet()) {
        if (field.getValue() instanceof Long number) {
          numbers.put(field.getKey(), number);
        }
      }
      counters.put(Replies.bulk(row.get("prefix")), numbers);
    }
    List<RuleSummary> rules = new ArrayList<>();
    for (Map<String, @Nullable Object> row : rows(server.call("RULE", "LIST"))) {
      Bulk prefix = Replies.bulk(row.get("prefix"));
      rules.add(
          new RuleSummary(
              Printable.of(prefix.bytes()),
              Printable.of(Replies.text(row.get("options"))),
              counters.getOrDefault(prefix, Map.of())));
    }
    return rules;
  }

  private static List<Map<String, @Nullable Object>> rows(@Nullable Object reply) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    if (!(reply instanceof ErrorReply)) {
      for (Object row : Replies.list(reply)) {
        rows.add(Replies.fields(row));
      }
    }
    return rows;
  }
}
