package dev.mayfly;

/** A command's error reply. The message begins with its code, such as {@code WRONGTYPE}. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CommandException(String message) {
    super(message);
  }
}
