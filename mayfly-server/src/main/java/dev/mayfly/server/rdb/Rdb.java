package dev.mayfly.server.rdb;

/** The format's numbers: versions, value types, opcodes and the prefixes of lengths. */
public final class Rdb {
  /** Stands for the deadline of a key or field that has none. */
  public static final long NONE = -1;

  /** What is written has the oldest version that can hold it. This one is that of Redis 6. */
  public static final int PLAIN_VERSION = 9;

  static final int FUNCTIONS_VERSION = 10;

  /** The last version that Valkey and Redis share. It holds streams, but no field deadlines. */
  static final int SHARED_VERSION = 11;

  static final int VALKEY_VERSION = 80;
  static final int LAST_REDIS_VERSION = 14;
  static final int FIRST_CHECKSUM_VERSION = 5;
  static final int HEADER_BYTES = 9;

  static final int STRING = 0;
  static final int LIST = 1;
  static final int SET = 2;
  static final int SORTED_SET_TEXT_SCORES = 3;
  static final int HASH = 4;
  static final int SORTED_SET = 5;
  static final int MODULE = 7;
  static final int LIST_ZIPLIST = 10;
  static final int SET_INTSET = 11;
  static final int SORTED_SET_ZIPLIST = 12;
  static final int HASH_ZIPLIST = 13;
  static final int LIST_OF_ZIPLISTS = 14;
  static final int STREAM_1 = 15;
  static final int HASH_LISTPACK = 16;
  static final int SORTED_SET_LISTPACK = 17;
  static final int LIST_OF_LISTPACKS = 18;
  static final int STREAM_2 = 19;
  static final int SET_LISTPACK = 20;
  static final int STREAM_3 = 21;

  // From 22 on, the two products give different meanings to the same numbers.
  static final int VALKEY_HASH_WITH_DEADLINES = 22;
  static final int REDIS_HASH_WITH_DEADLINES = 24;
  static final int REDIS_HASH_LISTPACK_WITH_DEADLINES = 25;
  static final int REDIS_STREAM_4 = 26;
  static final int REDIS_STREAM_5 = 27;

  static final int SLOT_SIZES = 244;
  static final int FUNCTION = 245;
  static final int MODULE_STATE = 247;
  static final int IDLE = 248;
  static final int FREQUENCY = 249;
  static final int PROPERTY = 250;
  static final int DATABASE_SIZES = 251;
  static final int DEADLINE_MILLIS = 252;
  static final int DEADLINE_SECONDS = 253;
  static final int DATABASE = 254;
  static final int END = 255;

  static final int LENGTH_14_BITS = 0x40;
  static final int LENGTH_32_BITS = 0x80;
  static final int LENGTH_64_BITS = 0x81;
  static final int STRING_INT_8 = 0xC0;
  static final int STRING_INT_16 = 0xC1;
  static final int STRING_INT_32 = 0xC2;
  static final int STRING_LZF = 0xC3;

  private Rdb() {}

  static boolean isKnown(int version) {
    return (version >= 1 && version <= LAST_REDIS_VERSION) || version == VALKEY_VERSION;
  }

  static boolean isRedisOnly(int version) {
    return version > SHARED_VERSION && version < VALKEY_VERSION;
  }
}
