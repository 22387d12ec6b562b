package dev.mayfly.server.core;

import java.util.Locale;

/** An error reply. A handler throws it before it has changed or written anything. */
public final class CommandError extends RuntimeException {
  public static final String NOT_AN_INTEGER = "value is not an integer or out of range";
  public static final String NOT_A_FLOAT = "value is not a valid float";

  private static final long serialVersionUID = 1;

  private final String text;

  /** The text begins with its code, as in {@code NOAUTH Authentication required.} */
  public CommandError(String text) {
    super(text, null, false, false);
    this.text = text;
  }

  /** An error with the code ERR. */
  public static CommandError of(String message) {
    return new CommandError("ERR " + message);
  }

  public static CommandError syntax() {
    return of("syntax error");
  }

  public static CommandError noSuchKey() {
    return of("no such key");
  }

  public static CommandError wrongType() {
    return new CommandError("WRONGTYPE Operation against a key holding the wrong kind of value");
  }

  public static CommandError wrongArity(Command command) {
    return of("wrong number of arguments for '" + command.name() + "' command");
  }

  public static CommandError outOfMemory() {
    return new CommandError("OOM command not allowed when used memory > 'maxmemory'.");
  }

  /** For a subcommand whose arguments fit its arity, but not its syntax. */
  public static CommandError subcommandSyntax(Call call) {
    return of(
        "unknown subcommand or wrong number of arguments for '"
            + call.arg(1)
            + "'. Try "
            + call.arg(0).toString().toUpperCase(Locale.ROOT)
            + " HELP.");
  }

  public String text() {
    return text;
  }
}
