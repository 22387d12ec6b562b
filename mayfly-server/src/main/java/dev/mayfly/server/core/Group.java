package dev.mayfly.server.core;

import org.jspecify.annotations.Nullable;

/** A family of commands: a chapter of the reference, and usually an ACL category. */
public enum Group {
  GENERIC("generic", Category.KEYSPACE),
  STRING("string", Category.STRING),
  BITMAP("bitmap", Category.BITMAP),
  HASH("hash", Category.HASH),
  LIST("list", Category.LIST),
  SET("set", Category.SET),
  SORTED_SET("sorted-set", Category.SORTEDSET),
  STREAM("stream", Category.STREAM),
  GEO("geo", Category.GEO),
  HYPERLOGLOG("hyperloglog", Category.HYPERLOGLOG),
  PUBSUB("pubsub", null),
  TRANSACTIONS("transactions", Category.TRANSACTION),
  SCRIPTING("scripting", Category.SCRIPTING),
  CONNECTION("connection", Category.CONNECTION),
  SERVER("server", null);

  private final String label;
  final @Nullable Category category;

  Group(String label, @Nullable Category category) {
    this.label = label;
    this.category = category;
  }

  /** The name that COMMAND DOCS gives. */
  public String label() {
    return label;
  }
}
