package dev.mayfly.server.introspect;

import static dev.mayfly.server.GeneratedPage.row;
import static dev.mayfly.server.GeneratedPage.tableHead;

import dev.mayfly.server.GeneratedPage;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Group;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class CommandsPageTest {
  @Test
  void theManualListsEveryCommand() throws IOException {
    StringBuilder page = new StringBuilder();
    try (TestServer server = new TestServer()) {
      for (Group group : Group.values()) {
        List<Command> commands =
            server.server.core().commands().all().stream()
                .filter(command -> command.group() == group && isWorthARow(command))
                .sorted(Comparator.comparing(CommandsPageTest::usage))
                .toList();
        if (!commands.isEmpty()) {
          page.append("\n## ")
              .append(group.label())
              .append("\n\n")
              .append(tableHead("Command", "What it does"));
          commands.forEach(
              command -> page.append(row("`" + usage(command) + "`", command.summary())));
        }
      }
    }
    GeneratedPage.check("commands.md", page.toString());
  }

  private static boolean isWorthARow(Command command) {
    return !command.name().endsWith("|help")
        && (command.subcommands().isEmpty() || command.accepts(1));
  }

  private static String usage(Command command) {
    return (command.name().replace('|', ' ').toUpperCase(Locale.ROOT) + " " + command.syntax())
        .strip();
  }
}
