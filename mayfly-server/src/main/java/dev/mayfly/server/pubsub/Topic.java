package dev.mayfly.server.pubsub;

/** The three things that a client can subscribe to. */
public enum Topic {
  CHANNEL(""),
  PATTERN("p"),
  SHARD_CHANNEL("s");

  /** What stands before "subscribe" and "unsubscribe". */
  final String prefix;

  /** The first word of a message. */
  final String message;

  Topic(String prefix) {
    this.prefix = prefix;
    this.message = prefix + "message";
  }
}
