package dev.mayfly.server.client;

import java.util.LinkedHashMap;
import java.util.Map;

/** The fields of an INFO reply, by name. */
public record Info(Map<String, String> fields) {
  public static Info parse(String text) {
    return new Info(split(text, "\r?\n", ':'));
  }

  public boolean has(String name) {
    return fields.containsKey(name);
  }

  /** The field, or "" if it is absent. */
  public String text(String name) {
    return fields.getOrDefault(name, "");
  }

  /** The field, or 0 if it is absent. */
  public long number(String name) {
    return Long.parseLong(fields.getOrDefault(name, "0"));
  }

  /** The field, or 0 if it is absent. */
  public double decimal(String name) {
    return Double.parseDouble(fields.getOrDefault(name, "0"));
  }

  /** Fields such as "db0:keys=1,expires=0" whose names start alike, by the rest of their names. */
  public Map<String, Info> table(String namePrefix) {
    Map<String, Info> rows = new LinkedHashMap<>();
    fields.forEach(
        (name, row) -> {
          if (name.startsWith(namePrefix) && row.contains("=")) {
            rows.put(name.substring(namePrefix.length()), new Info(split(row, ",", '=')));
          }
        });
    return rows;
  }

  private static Map<String, String> split(String text, String betweenFields, char afterName) {
    Map<String, String> fields = new LinkedHashMap<>();
    for (String field : text.split(betweenFields, -1)) {
      int nameEnd = field.indexOf(afterName);
      if (nameEnd > 0) {
        fields.put(field.substring(0, nameEnd), field.substring(nameEnd + 1));
      }
    }
    return fields;
  }
}
