package dev.mayfly.server.pubsub;

/** The three things that a client can subscribe to. */
public enum Topic {
  CHANNEL(""),
  PATTERN("p"),
  SHARD_CHANNEL("s");

  /** What stands before "subscribe", "unsubscribe" and "message". */
  final String prefix;

  Topic(String prefix) {
    this.prefix = prefix;
  }
}
