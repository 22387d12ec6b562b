package dev.mayfly.engine.record;

/** What a record holds: a key's value of some type, or one member of a large collection. */
public enum Kind {
  STRING(0, "string"),
  LIST(1, "list"),
  SET(2, "set"),
  ZSET(3, "zset"),
  HASH(4, "hash"),
  STREAM(5, "stream"),
  MEMBER(7, "member");

  private static final Kind[] BY_CODE = new Kind[8];

  static {
    for (Kind kind : values()) {
      BY_CODE[kind.code] = kind;
    }
  }

  final int code;
  private final String typeName;

  Kind(int code, String typeName) {
    this.code = code;
    this.typeName = typeName;
  }

  static Kind of(int code) {
    return BY_CODE[code];
  }

  /** The name that TYPE gives. */
  public String typeName() {
    return typeName;
  }
}
