package dev.mayfly.server.clients;

import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NOT_QUEUED;
import static dev.mayfly.server.core.Flag.NO_AUTH;
import static dev.mayfly.server.core.Flag.STALE;
import static dev.mayfly.server.core.Flag.WHILE_SUBSCRIBED;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Authority;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.info.InfoCommand;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.text.ByteText;

/** The handshake, the password, and ending or resetting a connection. */
public final class ConnectionCommands {
  private static final Slice DEFAULT_USER = Slice.of("default");

  private ConnectionCommands() {}

  public static void install(Core core) {
    Flag[] always = {NOSCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY};
    Declarer commands = core.commands().group(Group.CONNECTION);
    commands
        .add("ping", -1, "[message]", "Answers PONG, or the message.", ConnectionCommands::ping)
        .flags(FAST, WHILE_SUBSCRIBED);
    commands
        .add("echo", 2, "message", "Returns the message.", call -> call.reply().bulk(call.arg(1)))
        .flags(LOADING, STALE, FAST);
    commands
        .add("auth", -2, "[username] password", "Logs in as a user.", ConnectionCommands::auth)
        .flags(always);
    commands
        .add(
            "hello",
            -1,
            "[protover [AUTH username password] [SETNAME name]]",
            "Chooses the protocol, and describes the server.",
            ConnectionCommands::hello)
        .flags(always);
    commands
        .add("quit", -1, "", "Closes the connection.", ConnectionCommands::quit)
        .flags(always)
        .flags(NOT_QUEUED, WHILE_SUBSCRIBED);
    commands
        .add(
            "reset",
            1,
            "",
            "Puts the connection back in its first state.",
            ConnectionCommands::reset)
        .flags(always)
        .flags(NOT_QUEUED, WHILE_SUBSCRIBED);
  }

  private static void ping(Call call) {
    if (call.argc() > 2) {
      throw CommandError.wrongArity(call.command());
    }
    Reply reply = call.reply();
    if (call.session().subscribed && !call.session().resp3) {
      reply.array(2);
      reply.bulk("pong");
      reply.bulk(call.argc() == 2 ? call.arg(1) : Slice.of(""));
    } else if (call.argc() == 2) {
      reply.bulk(call.arg(1));
    } else {
      reply.status("PONG");
    }
  }

  private static void auth(Call call) {
    if (call.argc() > 3) {
      throw CommandError.syntax();
    }
    if (call.argc() == 2 && !call.core().sessions().defaultUser().needsPassword()) {
      throw CommandError.of(
          "AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?");
    }
    authenticate(call, call.argc() == 3 ? call.arg(1) : DEFAULT_USER, call.arg(call.argc() - 1));
    call.reply().ok();
  }

  private static void authenticate(Call call, Slice user, Slice given) {
    call.core().service(Authority.class).logIn(call, user, given);
  }

  private static void hello(Call call) {
    Session session = call.session();
    long protocol = session.resp3 ? 3 : 2;
    if (call.argc() > 1) {
      protocol =
          call.longArg(
              1,
              Long.MIN_VALUE,
              Long.MAX_VALUE,
              "Protocol version is not an integer or out of range");
    }
    if (protocol != 2 && protocol != 3) {
      throw new CommandError("NOPROTO unsupported protocol version");
    }
    String name = session.name;
    int userIndex = 0;
    for (int index = 2; index < call.argc(); index++) {
      if (call.arg(index).is("AUTH") && index + 2 < call.argc()) {
        userIndex = index + 1;
        index += 2;
      } else if (call.arg(index).is("SETNAME") && index + 1 < call.argc()) {
        name = ClientCommands.printable(call.arg(++index), "Client names");
      } else {
        throw CommandError.of("Syntax error in HELLO option '" + call.arg(index) + "'");
      }
    }
    if (userIndex != 0) {
      authenticate(call, call.arg(userIndex), call.arg(userIndex + 1));
    }
    if (!session.authenticated && call.core().sessions().needLogin()) {
      throw new CommandError(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time");
    }
    session.name = name;
    session.resp3 = protocol == 3;
    describeServer(call, protocol);
  }

  private static void describeServer(Call call, long protocol) {
    Reply reply = call.reply();
    reply.setResp3(protocol == 3);
    String zone = call.core().config().get(Settings.AVAILABILITY_ZONE);
    reply.map(zone.isEmpty() ? 7 : 8);
    reply.bulk("server");
    reply.bulk("valkey");
    reply.bulk("version");
    reply.bulk(InfoCommand.VALKEY_VERSION);
    reply.bulk("proto");
    reply.integer(protocol);
    reply.bulk("id");
    reply.integer(call.session().id);
    reply.bulk("mode");
    reply.bulk("standalone");
    reply.bulk("role");
    reply.bulk(call.core().isReplica() ? "replica" : "master");
    reply.bulk("modules");
    reply.array(0);
    if (!zone.isEmpty()) {
      reply.bulk("availability_zone");
      reply.bulk(ByteText.encode(zone));
    }
  }

  private static void quit(Call call) {
    call.session().closeAfterReply = true;
    call.reply().ok();
  }

  private static void reset(Call call) {
    Session session = call.session();
    if (session.role != Session.Role.NORMAL) {
      throw CommandError.of("can only reset normal client connections");
    }
    session.endTransaction();
    session.detachAll();
    session.dropMail(); // a message from before would be taken for the next reply
    session.database = 0;
    session.resp3 = false;
    session.name = "";
    session.replies = Session.Replies.ON;
    session.noEvict = false;
    session.noTouch = false;
    // Only a caller in this process, which is neither listed nor an onlooker, has all rights.
    if (session.link().remoteAddress() == null && call.core().sessions().byId(session.id) == null) {
      session.user = null;
    } else {
      call.core().sessions().logOut(session);
    }
    call.reply().status("RESET");
  }
}
