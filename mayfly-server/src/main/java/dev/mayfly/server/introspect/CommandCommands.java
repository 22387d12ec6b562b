package dev.mayfly.server.introspect;

import static dev.mayfly.server.core.Category.CONNECTION;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.text.Glob;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** COMMAND and its subcommands, all of which read the command table. */
public final class CommandCommands {
  private CommandCommands() {}

  public static void install(Core core) {
    CommandTable.Declarer server = core.commands().group(Group.SERVER);
    Command command =
        server.add("command", -1, "", "Describes every command.", CommandCommands::info);
    server.help(command);
    server.add(
        "command|count",
        2,
        "",
        "Counts the commands.",
        call -> call.reply().integer(topLevel(call).size()));
    server.add(
        "command|docs",
        -2,
        "[name ...]",
        "Gives the summary and arguments of commands.",
        CommandCommands::docs);
    server.add(
        "command|getkeys",
        -3,
        "command [arg ...]",
        "Gives the keys that a request names.",
        CommandKeys::getKeys);
    server.add(
        "command|getkeysandflags",
        -3,
        "command [arg ...]",
        "Gives the keys that a request names, and what it does to each.",
        CommandKeys::getKeysAndFlags);
    server.add(
        "command|info",
        -2,
        "[name ...]",
        "Gives the arity, flags and key positions of commands.",
        CommandCommands::info);
    server.add(
        "command|list",
        -2,
        "[FILTERBY <MODULE name | ACLCAT category | PATTERN pattern>]",
        "Lists the names of commands and subcommands.",
        CommandCommands::list);
    Stream.concat(Stream.of(command), command.subcommands().stream())
        .forEach(each -> each.flags(LOADING, STALE).categories(CONNECTION));
  }

  private static void info(Call call) {
    if (call.argc() <= 2) {
      CommandInfo.writeAll(call.reply(), topLevel(call));
      return;
    }
    call.reply().array(call.argc() - 2);
    for (int at = 2; at < call.argc() && !call.reply().isAbandoned(); at++) {
      Command command = call.core().commands().lookUp(call.arg(at).toString());
      if (command == null) {
        call.reply().nil();
      } else {
        CommandInfo.write(call.reply(), command);
      }
    }
  }

  private static void docs(Call call) {
    List<Command> named =
        IntStream.range(2, call.argc())
            .mapToObj(at -> call.core().commands().lookUp(call.arg(at).toString()))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    CommandDocs.writeAll(call.reply(), call.argc() == 2 ? topLevel(call) : named);
  }

  private static void list(Call call) {
    List<Command> commands = call.core().commands().all().stream().filter(filterOf(call)).toList();
    call.reply().array(commands.size());
    commands.forEach(command -> call.reply().bulk(command.name()));
  }

  private static Predicate<Command> filterOf(Call call) {
    if (call.argc() == 2) {
      return _ -> true;
    }
    if (call.argc() != 5 || !call.arg(2).is("FILTERBY")) {
      throw CommandError.syntax();
    }
    Slice value = call.arg(4);
    if (call.arg(3).is("MODULE")) {
      return _ -> false;
    }
    if (call.arg(3).is("ACLCAT")) {
      return command ->
          command.aclCategories().stream().anyMatch(category -> value.is(category.name()));
    }
    if (call.arg(3).is("PATTERN")) {
      String pattern = value.toString();
      return command -> Glob.matchesIgnoringCase(pattern, command.name());
    }
    throw CommandError.syntax();
  }

  private static List<Command> topLevel(Call call) {
    return call.core().commands().all().stream()
        .filter(command -> !command.name().contains("|"))
        .toList();
  }
}
