package dev.mayfly.server.acl;

import dev.mayfly.server.config.Types;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.resp.Args;

/**
 * Why a call is refused.
 *
 * @param index of the word at fault
 */
record Denial(Reason reason, int index) {
  /** When several selectors refuse a call, the latest of these is reported. */
  enum Reason {
    DATABASE("db", "no permission"),
    COMMAND("cmd", "no permission to execute the command or subcommand"),
    KEY("key", "no permission to touch the specified keys"),
    AUTH("auth", "no permission"),
    CHANNEL("channel", "no permission to access one of the channels used as arguments"),
    TLS_CERT("tls_cert", "no permission");

    final String counter;
    final String inTransaction;

    Reason(String counter, String inTransaction) {
      this.counter = "acl_access_denied_" + counter;
      this.inTransaction = inTransaction;
    }

    String word() {
      return Types.spell(this);
    }
  }

  boolean outranks(Denial other) {
    return reason == other.reason ? index > other.index : reason.compareTo(other.reason) > 0;
  }

  /** The command, key, channel or database at fault. */
  String object(Command command, Args args) {
    return reason == Reason.COMMAND ? command.name() : args.get(index).toString();
  }

  /** What the refused client is told. */
  String message(String user, Command command, Args args) {
    return switch (reason) {
      case COMMAND -> explanation(user, command, args);
      case DATABASE -> "No permissions to access database";
      default -> "No permissions to access a " + reason.word();
    };
  }

  /** What ACL DRYRUN says. */
  String explanation(String user, Command command, Args args) {
    String object = object(command, args);
    return "User "
        + user
        + " has no permissions to "
        + switch (reason) {
          case COMMAND -> "run the '" + object + "' command";
          case DATABASE -> "access database " + object;
          default -> "access the '" + object + "' " + reason.word();
        };
  }
}
