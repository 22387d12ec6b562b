package dev.mayfly.server.client;

/** The server answered with an error, or with another type than the caller needs. */
public final class ReplyException extends RuntimeException {
  public ReplyException(String message) {
    super(message);
  }
}
