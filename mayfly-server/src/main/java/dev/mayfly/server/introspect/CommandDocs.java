package dev.mayfly.server.introspect;

import dev.mayfly.server.core.Command;
import dev.mayfly.server.resp.Reply;
import java.util.ArrayList;
import java.util.List;

/** Writes declarations in the shape of COMMAND DOCS, from which valkey-cli makes its hints. */
final class CommandDocs {
  private CommandDocs() {}

  static void writeAll(Reply reply, List<Command> commands) {
    reply.map(commands.size());
    for (Command command : commands) {
      reply.bulk(command.name());
      write(reply, command);
    }
  }

  private static void write(Reply reply, Command command) {
    boolean isContainer = !command.subcommands().isEmpty();
    List<Argument> arguments = isContainer ? List.of() : Syntax.parse(command.syntax());
    reply.map(2 + count(isContainer || !arguments.isEmpty()));
    text(reply, "summary", command.summary());
    text(reply, "group", command.group().label());
    if (isContainer) {
      reply.bulk("subcommands");
      writeAll(reply, command.subcommands());
    } else if (!arguments.isEmpty()) {
      writeArguments(reply, arguments);
    }
  }

  private static void writeArguments(Reply reply, List<Argument> arguments) {
    reply.bulk("arguments");
    reply.array(arguments.size());
    arguments.forEach(argument -> writeArgument(reply, argument));
  }

  private static void writeArgument(Reply reply, Argument argument) {
    List<String> flags = new ArrayList<>();
    if (argument.optional()) {
      flags.add("optional");
    }
    if (argument.multiple()) {
      flags.add("multiple");
    }
    boolean isToken = argument.type().equals(Argument.TOKEN);
    reply.map(3 + count(isToken) + count(!flags.isEmpty()));
    text(reply, "name", argument.name());
    text(reply, "type", argument.type());
    if (isToken) {
      text(reply, "token", argument.text());
    }
    if (!flags.isEmpty()) {
      reply.bulk("flags");
      CommandInfo.writeWords(reply, flags);
    }
    if (argument.parts().isEmpty()) {
      text(reply, "display_text", argument.name());
    } else {
      writeArguments(reply, argument.parts());
    }
  }

  private static void text(Reply reply, String name, String value) {
    reply.bulk(name);
    reply.bulk(value);
  }

  private static int count(boolean present) {
    return present ? 1 : 0;
  }
}
