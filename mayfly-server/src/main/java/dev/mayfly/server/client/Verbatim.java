package dev.mayfly.server.client;

/** A RESP3 verbatim string, with its three-letter format. */
public record Verbatim(String format, String text) {
  @Override
  public String toString() {
    return text;
  }
}
