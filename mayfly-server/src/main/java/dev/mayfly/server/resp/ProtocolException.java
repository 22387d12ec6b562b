package dev.mayfly.server.resp;

/** A request that cannot be parsed, after which nothing more on that connection can be. */
public final class ProtocolException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ProtocolException(String problem) {
    super("Protocol error: " + problem, null, false, false);
  }
}
