package dev.mayfly.server.config;

import static dev.mayfly.server.GeneratedPage.row;
import static dev.mayfly.server.GeneratedPage.tableHead;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.mayfly.server.GeneratedPage;
import java.io.IOException;
import java.util.LinkedHashMap;
import org.junit.jupiter.api.Test;

class ConfigurationPageTest {
  @Test
  void theManualListsEverySetting() throws IOException {
    StringBuilder page = new StringBuilder("\n## Settings\n\n");
    page.append(tableHead("Name", "Takes", "Default", "CONFIG SET", "Meaning"));
    for (Setting<?> setting : Catalog.declared()) {
      String changes =
          switch (setting.mutability()) {
            case MUTABLE -> "yes";
            case PROTECTED -> "protected";
            case IMMUTABLE -> "no";
          };
      page.append(
          row(
              names(setting),
              setting.type().describe(),
              setting.describeDefault(),
              changes,
              setting.doc()));
    }
    page.append("\n## Settings that stop the start\n\n");
    page.append("Each is accepted only with the value that switches its feature off.\n\n");
    appendForeign(page, true);
    page.append("\n## Settings without effect\n\n");
    page.append("These are accepted, and CONFIG GET, SET and REWRITE keep their values.\n\n");
    appendForeign(page, false);
    GeneratedPage.check("configuration.md", page.toString());
  }

  private static void appendForeign(StringBuilder page, boolean refused) {
    page.append(tableHead("Why", "Settings"));
    Catalog.foreign().stream()
        .filter(setting -> (setting.type() instanceof ForeignSettings.Refused) == refused)
        .collect(
            groupingBy(
                Setting::doc,
                LinkedHashMap::new,
                mapping(ConfigurationPageTest::names, joining(", "))))
        .forEach((reason, names) -> page.append(row(reason, names)));
  }

  private static String names(Setting<?> setting) {
    return setting.names().stream().collect(joining("` or `", "`", "`"));
  }
}
