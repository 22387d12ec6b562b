package dev.mayfly.server.client;

/** An error reply, such as "ERR no such key", without its leading dash. */
public record ErrorReply(String message) {
  @Override
  public String toString() {
    return "-" + message;
  }
}
