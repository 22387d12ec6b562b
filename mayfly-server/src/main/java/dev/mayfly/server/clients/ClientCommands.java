package dev.mayfly.server.clients;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NO_MULTI;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.clients.ClientFilter.Client;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Session.Replies;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** CLIENT: naming, listing and killing connections, and their switches. */
public final class ClientCommands {
  /** The client has said that it can follow redirections. */
  private static final class Redirectable implements Session.Attachment {
    @Override
    public void release() {}

    @Override
    public void describe(Map<String, Object> fields, StringBuilder flags) {
      fields.put("capa", "r");
    }
  }

  private ClientCommands() {}

  public static void install(Core core) {
    core.commands().group(Group.CONNECTION).container("client", "Manages connections.");
    declare(
            core,
            "id",
            2,
            "",
            "Returns the connection's id.",
            call -> call.reply().integer(call.session().id))
        .flags(ALLOW_BUSY);
    declare(core, "getname", 2, "", "Returns the connection's name.", ClientCommands::getName)
        .flags(ALLOW_BUSY);
    declare(core, "setname", 3, "name", "Names the connection.", ClientCommands::setName)
        .flags(ALLOW_BUSY);
    declare(
            core,
            "setinfo",
            4,
            "LIB-NAME name | LIB-VER version",
            "Says which library is connected.",
            ClientCommands::setInfo)
        .flags(ALLOW_BUSY);
    declare(
            core,
            "capa",
            -3,
            "capability [capability ...]",
            "Says what the client can handle.",
            ClientCommands::capabilities)
        .flags(ALLOW_BUSY);
    declare(core, "info", 2, "", "Describes the connection.", ClientCommands::info);
    declare(
            core,
            "list",
            -2,
            "[filter value ...]",
            "Describes the connections that pass all filters.",
            ClientCommands::list)
        .flags(ADMIN);
    declare(
            core,
            "kill",
            -3,
            "ip:port | filter value [filter value ...]",
            "Closes the connections that pass all filters.",
            ClientCommands::kill)
        .flags(ADMIN);
    declare(
            core,
            "reply",
            3,
            "ON | OFF | SKIP",
            "Turns replies off, for good or for one command.",
            ClientCommands::reply)
        .flags(NO_MULTI, ALLOW_BUSY);
    declare(
            core,
            "no-evict",
            3,
            "ON | OFF",
            "Exempts the connection from maxmemory-clients.",
            call -> {
              call.session().noEvict = choice(call.arg(2), "ON", "OFF");
              call.reply().ok();
            })
        .flags(ADMIN, ALLOW_BUSY);
    declare(
            core,
            "no-touch",
            3,
            "ON | OFF",
            "Keeps the connection's reads from counting as accesses.",
            call -> {
              call.session().noTouch = choice(call.arg(2), "ON", "OFF");
              call.reply().ok();
            })
        .flags(ALLOW_BUSY);
  }

  /** Declares a subcommand of CLIENT, with the flags that they all have. */
  public static Command declare(
      Core core, String name, int arity, String syntax, String summary, Command.Handler handler) {
    return core.commands()
        .group(Group.CONNECTION)
        .add("client|" + name, arity, syntax, summary, handler)
        .flags(NOSCRIPT, LOADING, STALE);
  }

  /** Whether the word is the first of two choices; any other word is a syntax error. */
  public static boolean choice(Slice word, String first, String second) {
    if (!word.is(first) && !word.is(second)) {
      throw CommandError.syntax();
    }
    return word.is(first);
  }

  /** Text that cannot break a line of CLIENT LIST. */
  static String printable(Slice word, String what) {
    String text = word.toString();
    if (text.chars().anyMatch(character -> character < '!' || character > '~')) {
      throw CommandError.of(what + " cannot contain spaces, newlines or special characters.");
    }
    return text;
  }

  private static void getName(Call call) {
    if (call.session().name.isEmpty()) {
      call.reply().nil();
    } else {
      call.reply().bulk(call.session().name);
    }
  }

  private static void setName(Call call) {
    call.session().name = printable(call.arg(2), "Client names");
    call.reply().ok();
  }

  private static void setInfo(Call call) {
    Slice attribute = call.arg(2);
    if (attribute.is("LIB-NAME")) {
      call.session().libraryName = printable(call.arg(3), attribute.toString());
    } else if (attribute.is("LIB-VER")) {
      call.session().libraryVersion = printable(call.arg(3), attribute.toString());
    } else {
      throw CommandError.of("Unrecognized option '" + attribute + "'");
    }
    call.reply().ok();
  }

  private static void capabilities(Call call) {
    for (int index = 2; index < call.argc(); index++) {
      if (call.arg(index).is("REDIRECT")) {
        call.session().attach(Redirectable.class, Redirectable::new);
      }
    }
    call.reply().ok();
  }

  private static void info(Call call) {
    call.reply()
        .verbatim(
            "txt",
            ClientDescription.line(ClientDescription.fields(call.session(), call.nowMillis())));
  }

  private static void list(Call call) {
    List<Client> clients = new ClientFilter(call, false).readArguments().select();
    call.reply()
        .verbatim(
            "txt",
            clients.stream()
                .map(client -> ClientDescription.line(client.fields()))
                .collect(Collectors.joining()));
  }

  private static void kill(Call call) {
    boolean byAddress = call.argc() == 3;
    ClientFilter filter = new ClientFilter(call, !byAddress);
    List<Client> clients =
        (byAddress ? filter.withAddress(call.arg(2).toString()) : filter.readArguments()).select();
    if (byAddress && clients.isEmpty()) {
      throw CommandError.of("No such client");
    }
    for (Client client : clients) {
      if (client.session().id == call.session().id) {
        client.session().closeAfterReply = true;
      } else {
        client.session().kill();
      }
    }
    if (byAddress) {
      call.reply().ok();
    } else {
      call.reply().integer(clients.size());
    }
  }

  private static void reply(Call call) {
    Session session = call.session();
    if (call.arg(2).is("SKIP")) {
      session.replies = session.replies == Replies.OFF ? Replies.OFF : Replies.SKIP;
    } else if (choice(call.arg(2), "ON", "OFF")) {
      session.replies = Replies.ON;
      call.reply().ok();
    } else {
      session.replies = Replies.OFF;
    }
  }
}
