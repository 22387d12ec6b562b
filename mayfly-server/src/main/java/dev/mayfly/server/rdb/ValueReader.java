package dev.mayfly.server.rdb;

import java.io.IOException;

/** Decodes values of every encoding for a {@link ValueVisitor}. */
final class ValueReader {
  private static final int PLAIN_NODE = 1;
  private static final int PACKED_NODE = 2;
  private static final int TEXT_SCORE_NAN = 253;
  private static final int TEXT_SCORE_INFINITY = 254;
  private static final int TEXT_SCORE_MINUS_INFINITY = 255;
  private static final String MODULE_NAME_ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

  private final RdbInput in;
  private final int version;
  private final Listpack listpack;
  private final Bytes packed = new Bytes();
  private final Bytes first = new Bytes();
  private final Bytes second = new Bytes();

  ValueReader(RdbInput in, int version) {
    this.in = in;
    this.version = version;
    this.listpack = new Listpack(in);
  }

  /** Refuses an unknown type at its own offset, before the key that follows it is read. */
  void requireKnown(int type) throws DamagedDataException {
    boolean known =
        Rdb.isRedisOnly(version)
            ? type <= Rdb.STREAM_3
                || (type >= Rdb.REDIS_HASH_WITH_DEADLINES && type <= Rdb.REDIS_STREAM_5)
            : type <= Rdb.VALKEY_HASH_WITH_DEADLINES;
    if (!known) {
      throw unknownType(type);
    }
  }

  void read(int type, ValueVisitor visitor) throws IOException {
    if (type == Rdb.STRING) {
      in.viewString(first);
      visitor.string(first);
    } else {
      readCollection(type, visitor);
    }
  }

  DamagedDataException unknownModule() throws IOException {
    long id = in.readNumber();
    StringBuilder name = new StringBuilder();
    for (int shift = 58; shift >= 10; shift -= 6) {
      name.append(MODULE_NAME_ALPHABET.charAt((int) (id >>> shift) & 63));
    }
    return in.damage("data of the module type '" + name + "', and Mayfly has no modules");
  }

  private void readCollection(int type, ValueVisitor visitor) throws IOException {
    switch (type) {
      case Rdb.LIST_ZIPLIST -> unpackList(open(new Ziplist(in)), visitor);
      case Rdb.SET_INTSET -> unpackSet(open(new Intset(in)), visitor);
      case Rdb.SET_LISTPACK -> unpackSet(open(listpack), visitor);
      case Rdb.SORTED_SET_ZIPLIST -> unpackSortedSet(open(new Ziplist(in)), visitor);
      case Rdb.SORTED_SET_LISTPACK -> unpackSortedSet(open(listpack), visitor);
      case Rdb.HASH_ZIPLIST -> unpackHash(open(new Ziplist(in)), false, visitor);
      case Rdb.HASH_LISTPACK -> unpackHash(open(listpack), false, visitor);
      case Rdb.REDIS_HASH_LISTPACK_WITH_DEADLINES -> {
        in.readLong(); // The earliest deadline, which the fields repeat.
        unpackHash(open(listpack), true, visitor);
      }
      case Rdb.REDIS_HASH_WITH_DEADLINES -> readRedisHash(visitor);
      case Rdb.STREAM_1, Rdb.STREAM_2, Rdb.STREAM_3, Rdb.REDIS_STREAM_4, Rdb.REDIS_STREAM_5 ->
          new StreamReader(in, type, visitor).read();
      case Rdb.LIST,
          Rdb.LIST_OF_ZIPLISTS,
          Rdb.LIST_OF_LISTPACKS,
          Rdb.SET,
          Rdb.SORTED_SET,
          Rdb.SORTED_SET_TEXT_SCORES,
          Rdb.HASH,
          Rdb.VALKEY_HASH_WITH_DEADLINES -> {
        long parts = in.readCount();
        visitor.expect(in.believe(parts));
        for (long left = parts; left > 0; left--) {
          readPart(type, visitor);
        }
      }
      case Rdb.MODULE -> throw unknownModule();
      default -> throw unknownType(type);
    }
  }

  private void readPart(int type, ValueVisitor visitor) throws IOException {
    switch (type) {
      case Rdb.LIST -> visitor.listElement(lastString(first));
      case Rdb.LIST_OF_ZIPLISTS -> unpackList(open(new Ziplist(in)), visitor);
      case Rdb.LIST_OF_LISTPACKS -> readListNode(visitor);
      case Rdb.SET -> visitor.setMember(lastString(first));
      case Rdb.SORTED_SET ->
          addSorted(string(first), Double.longBitsToDouble(in.readLong()), visitor);
      case Rdb.SORTED_SET_TEXT_SCORES -> addSorted(string(first), readTextScore(), visitor);
      case Rdb.HASH -> addField(string(first), lastString(second), Rdb.NONE, visitor);
      default -> addField(string(first), string(second), in.readLong(), visitor);
    }
  }

  private void readListNode(ValueVisitor visitor) throws IOException {
    long container = in.readNumber();
    if (container == PLAIN_NODE) {
      visitor.listElement(string(first));
    } else if (container == PACKED_NODE) {
      unpackList(open(listpack), visitor);
    } else {
      throw in.damage("a list node of unknown kind " + container);
    }
  }

  /** Each deadline is one more than its distance from the earliest, and zero stands for none. */
  private void readRedisHash(ValueVisitor visitor) throws IOException {
    long earliestMillis = in.readLong();
    for (long left = in.readCount(); left > 0; left--) {
      long distance = in.readCount();
      long deadlineMillis = distance == 0 ? Rdb.NONE : earliestMillis + distance - 1;
      addField(string(first), string(second), deadlineMillis, visitor);
    }
  }

  private void unpackList(Packed elements, ValueVisitor visitor) throws IOException {
    while (elements.next(first)) {
      visitor.listElement(first);
    }
  }

  private void unpackSet(Packed members, ValueVisitor visitor) throws IOException {
    while (members.next(first)) {
      visitor.setMember(first);
    }
  }

  private void unpackSortedSet(Packed pairs, ValueVisitor visitor) throws IOException {
    while (pairs.next(first)) {
      pairs.require(second);
      addSorted(first, parseScore(second), visitor);
    }
  }

  private void unpackHash(Packed fields, boolean timed, ValueVisitor visitor) throws IOException {
    while (fields.next(first)) {
      fields.require(second);
      long deadlineMillis = timed ? listpack.requireNumber() : 0;
      addField(first, second, deadlineMillis == 0 ? Rdb.NONE : deadlineMillis, visitor);
    }
  }

  private void addSorted(Bytes member, double score, ValueVisitor visitor) throws IOException {
    if (Double.isNaN(score)) {
      throw in.damage("a score is not a number");
    }
    visitor.sortedSetMember(member, score);
  }

  private void addField(Bytes field, Bytes value, long deadlineMillis, ValueVisitor visitor)
      throws IOException {
    if (deadlineMillis < Rdb.NONE) {
      throw in.damage("a field has a negative deadline");
    }
    visitor.hashField(field, value, deadlineMillis);
  }

  private double readTextScore() throws IOException {
    int length = in.readByte();
    return switch (length) {
      case TEXT_SCORE_NAN -> Double.NaN;
      case TEXT_SCORE_INFINITY -> Double.POSITIVE_INFINITY;
      case TEXT_SCORE_MINUS_INFINITY -> Double.NEGATIVE_INFINITY;
      default -> {
        in.viewRaw(second, length);
        yield parseScore(second);
      }
    };
  }

  private static double parseScore(Bytes text) {
    try {
      return text.isNumber
          ? (double) text.number
          : Double.parseDouble(text.toString().replace("inf", "Infinity"));
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private Bytes string(Bytes into) throws IOException {
    in.readString(into);
    return into;
  }

  /** A string that is passed on before anything else is read, and so needs no copy. */
  private Bytes lastString(Bytes into) throws IOException {
    in.viewString(into);
    return into;
  }

  private Packed open(Packed cursor) throws IOException {
    in.viewString(packed);
    cursor.open(packed);
    return cursor;
  }

  private DamagedDataException unknownType(int type) {
    return in.damage("type " + type + " of RDB version " + version + " is unknown to Mayfly");
  }
}
