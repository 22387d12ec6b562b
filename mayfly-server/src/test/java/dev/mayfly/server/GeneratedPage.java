package dev.mayfly.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A page of the manual whose end is generated from declarations in the code. */
public final class GeneratedPage {
  private static final String MARK = "<!-- scripts/update-docs writes the rest of this page. -->\n";

  private GeneratedPage() {}

  /** Fails if the page does not end in {@code generated}. With UPDATE_DOCS set, makes it so. */
  public static void check(String name, String generated) throws IOException {
    Path page = Path.of("..", "docs", name);
    String present = Files.readString(page);
    assertThat(present).contains(MARK);
    String wanted = present.substring(0, present.indexOf(MARK)) + MARK + generated;
    if (System.getenv("UPDATE_DOCS") != null) {
      Files.writeString(page, wanted);
    } else {
      assertThat(present.lines())
          .as("docs/%s is out of date: run scripts/update-docs", name)
          .containsExactlyElementsOf(wanted.lines().toList());
    }
  }

  public static String tableHead(String... titles) {
    return row(titles) + "|---".repeat(titles.length) + "|\n";
  }

  public static String row(String... cells) {
    return Arrays.stream(cells)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
