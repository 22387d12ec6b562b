package dev.mayfly.server.core;

/** A property of a command. Those that COMMAND INFO shows come first, in Valkey's order. */
public enum Flag {
  WRITE,
  READONLY,
  /** May take memory, so room is made first and a full server refuses it. */
  DENYOOM,
  ADMIN,
  PUBSUB,
  NOSCRIPT,
  BLOCKING,
  LOADING,
  STALE,
  SKIP_MONITOR,
  SKIP_COMMANDLOG,
  FAST,
  NO_AUTH,
  NO_MANDATORY_KEYS,
  NO_ASYNC_LOADING,
  NO_MULTI,
  ALLOW_BUSY,

  /** Locks every shard, since it reaches keys that its arguments do not name. */
  ALL_SHARDS,
  /** As quick as a FAST command, although Valkey does not call it so. */
  BRIEF,
  /** Runs at once inside MULTI. */
  NOT_QUEUED,
  /** May be used by a RESP2 client that has subscriptions. */
  WHILE_SUBSCRIBED,
  /** Is not a write, but may have effects for replicas. */
  MAY_REPLICATE;

  @SuppressWarnings("EnumOrdinal") // the bits never leave the process
  final long bit = 1L << ordinal();

  /** Whether COMMAND INFO shows it. */
  public boolean isPublic() {
    return compareTo(ALL_SHARDS) < 0;
  }
}
